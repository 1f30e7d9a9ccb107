package io.flowtell.internal.inline;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the mark for each of one worker's verdicts. */
record MarkingSink(
        InlineSettings settings,
        Supplier<MarkPlan> plans,
        VerdictNames names,
        Coverage coverage,
        PassedFlows passed,
        InlineCounts counts,
        Marker marker)
        implements VerdictSink {

    @Override
    public void onVerdict(Flow flow) {
        Treatment treatment = choose(flow);
        if (flow.protocol() != IpProtocol.TCP && (treatment == null || !treatment.drops())) {
            passed.add(flow);
        }
        if (treatment != null) {
            counts.add(treatment);
        }
        if (treatment != null && !settings.observe()) {
            marker.mark(flow, treatment.mark());
        } else if (!flow.isClosed()) {
            // This mark only ends the queueing, which a closed flow has no need of.
            marker.mark(flow, settings.mask().seen());
        }
    }

    @Override
    public void flush() {
        marker.flush();
    }

    private @Nullable Treatment choose(Flow flow) {
        MarkPlan plan = plans.get();
        String label = names.labels().get(flow.label());
        Treatment treatment = plan.choose(label, flow.confidence(), true);
        if (treatment == null || !treatment.drops() || wasSeenWhole(flow)) {
            return treatment;
        }
        counts.addSpared();
        return plan.choose(label, flow.confidence(), false);
    }

    private boolean wasSeenWhole(Flow flow) {
        return !flow.isPartial()
                && !flow.isOpaque()
                && !passed.contains(flow)
                && coverage.sawAllSince(flow.firstTimestampNs());
    }
}
