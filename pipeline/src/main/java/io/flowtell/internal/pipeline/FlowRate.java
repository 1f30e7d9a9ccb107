package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.Pace;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import java.io.IOException;

/** Finds the pace at which a capture brings a given number of flows a second. */
public final class FlowRate {
    private static final long LEAST_BYTES = 4 << 20;

    private static final FlowListener IGNORING = new FlowListener() {
        @Override
        public void onBatch(FlowBatch batch) {}

        @Override
        public void onRecord(Flow flow) {}
    };

    private FlowRate() {}

    /** Reads the source to count its packets and flows. */
    public static Pace pace(double flowsPerSecond, PacketSource source, FlowRules rules, PipelineSettings settings)
            throws IOException {
        // A budget that is too small is for the paced run to refuse, with its own least.
        PipelineSettings roomy = settings.withMemoryBytes(Math.max(settings.memoryBytes(), LEAST_BYTES));
        try (Pipeline census = new Pipeline(roomy, rules, new PacketNeeds(0, 0), () -> IGNORING)) {
            try {
                census.run(source);
            } catch (CaptureException e) {
                // The paced run will stop at the same place, and say why after it has written the flows before it.
            }
            Statistics counts = census.statistics();
            return Pace.packetsPerSecond(
                    flowsPerSecond * Math.max(1, counts.packets()) / Math.max(1, counts.count(FlowCounter.FLOWS)));
        }
    }
}
