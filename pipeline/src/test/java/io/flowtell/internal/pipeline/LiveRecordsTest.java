package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import io.flowtell.internal.scheduler.Profiler;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Live pipelines whose model decides at a record's end. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LiveRecordsTest implements VerdictSink {
    private static final Model BY_BYTES = model(Statistic.TX_BYTES);

    private final AtomicInteger large = new AtomicInteger();

    @Test
    void aPairOfRecordsIsDecidedAtOnceAndASilentFlowAtItsTimeout() throws IOException {
        try (LivePipeline pipeline = start(BY_BYTES, Profile.estimate(BY_BYTES))) {
            pipeline.run(LiveRuns.source(handler -> {
                FlowRecord record = new FlowRecord();
                record.arrivalNs = Conversation.START_NS;
                record.packets = 3;
                record.bytes = 500;
                record.sourceLow = 1;
                handler.onFlowRecord(record);
                record.sourceLow = 0;
                record.destinationLow = 1;
                handler.onFlowRecord(record);
                LiveRuns.pauseUntil(handler, () -> large.get() == 1);

                Conversation.udp().data(10, 10, 10).packets().forEach(packet -> handler.onFrame(packet.frame()));
                handler.onSilence(Conversation.START_NS + 61_000_000_000L);
                LiveRuns.pauseUntil(handler, () -> large.get() == 2);
            }));

            assertThat(pipeline.statistics().packets()).isEqualTo(9);
            assertThat(pipeline.statistics().count(FlowCounter.FLOW_PACKETS)).isEqualTo(9);
        }
    }

    @Test
    void isProfiledAndReplacedOnlyByAModelOfItsKind() throws InterruptedException {
        try (LivePipeline pipeline = start(BY_BYTES, Profiler.measure(BY_BYTES, () -> {}))) {
            Model alike = model(Statistic.RX_PPS);
            pipeline.checkModel(alike, Profile.estimate(alike));
            for (Model other : List.of(
                    model(Statistic.IDLE_MAX), model(Field.PROTO.features(1).getFirst()))) {
                assertThatThrownBy(() -> pipeline.checkModel(other, Profile.estimate(other)))
                        .hasMessageContaining("restart");
            }
        }
    }

    @Override
    public void onVerdict(Flow flow) {
        large.addAndGet(flow.label());
    }

    private LivePipeline start(Model model, Profile profile) {
        Scheduling scheduling =
                new Scheduling(Goal.DEFAULT, profile, new ScheduleListener() {}, Scheduling.USUAL_RESERVE);
        return new LivePipeline(model, Runs.SMALL.withWorkers(1), scheduling, () -> this);
    }

    private static Model model(Statistic statistic) {
        return model(statistic.feature());
    }

    /** Gives the second label if the feature is over 100. */
    private static Model model(Feature feature) {
        Tree tree = new Tree(1, List.of(new Tree.Split(0, 100, MissingRule.NAN_LEFT, 1)), new float[] {-1, 2});
        Classifier classifier = new Classifier("one", List.of(feature), new TreeEnsemble(2, 1, List.of(tree)), 1);
        return new Model(
                Runs.MODEL.labels(), FlowRules.FOR_RECORDS, false, List.of(classifier), Runs.MODEL.validation());
    }
}
