package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MarkingSinkTest {
    private static final MarkMask MASK = MarkMask.DEFAULT;

    private final InlineCounts counts = new InlineCounts();
    private long nowNs = Conversation.START_NS - 10_000_000_000L;
    private boolean flushed;
    private final Coverage coverage = new Coverage(() -> nowNs, () -> flushed);
    private final PassedFlows passed = new PassedFlows();
    private boolean restored;
    private MarkPlan plan;
    private int dropMark;
    private int dscpMark;

    @BeforeEach
    void makePolicy() throws IOException {
        plan = new MarkPlan(
                List.of(new Rule("ssh", Action.DROP, "", 0.9f), new Rule("ssh", Action.DSCP, "", 0.5f)), MASK);
        dropMark = plan.treatments().getFirst().mark();
        dscpMark = plan.treatments().getLast().mark();
        coverage.setQueueing(true);
        coverage.renew();
    }

    @Test
    void theConfidenceChoosesTheMark() throws IOException {
        assertThat(marks(whole(), 0.9f, false)).containsExactly(dropMark);
        assertThat(marks(whole(), 0.89f, false)).containsExactly(dscpMark);
        assertThat(marks(whole(), 0.49f, false)).containsExactly(MASK.seen());
    }

    @Test
    void aFlowThatWasNotSeenWholeGetsItsOtherActions() throws IOException {
        assertThat(marks(Conversation.tcp().data(40, -40, 40), 1, false)).containsExactly(dscpMark);

        nowNs = Conversation.START_NS;
        coverage.renew();
        assertThat(marks(whole(), 1, false)).containsExactly(dscpMark);
        assertThat(counts.spared()).isEqualTo(2);
    }

    @Test
    void aVerdictFromAnEarlierRunDropsNothing() throws IOException {
        restored = true;

        assertThat(marks(Conversation.udp().data(40, -40, 40), 1, false)).containsExactly(dscpMark);
    }

    @Test
    void aUdpFlowThatWasLetThroughIsNotDroppedWhenItComesBack() throws IOException {
        assertThat(marks(Conversation.udp("10.0.0.1:40000", "10.0.0.2:443").data(40, -40, 40), 0.6f, false))
                .containsExactly(dscpMark);

        assertThat(marks(Conversation.udp("10.0.0.2:443", "10.0.0.1:40000").data(9, -9, 9), 1, false))
                .containsExactly(dscpMark);
        for (int time = 0; time < 2; time++) {
            assertThat(marks(Conversation.udp("10.0.0.1:40001", "10.0.0.2:443").data(9, -9, 9), 1, false))
                    .containsExactly(dropMark);
        }
    }

    @Test
    void aFlushOfTheKernelsConnectionsIsAGap() throws IOException {
        while (nowNs < Conversation.START_NS) {
            nowNs += 100_000_000;
            coverage.renew();
        }
        assertThat(marks(whole(), 1, false)).containsExactly(dropMark);

        flushed = true;
        assertThat(marks(whole(), 1, false)).containsExactly(dscpMark);
    }

    @Test
    void observingCountsADropAndMarksNone() throws IOException {
        assertThat(marks(whole(), 1, true)).containsExactly(MASK.seen());
        assertThat(counts.actions()).containsExactly(new InlineCounts.Actions("ssh", Action.DROP, 1));
    }

    private static Conversation whole() {
        return Conversation.tcp().handshake().data(40, -40, 40);
    }

    /** Those that the flow gets when it is called ssh. */
    private List<Integer> marks(Conversation conversation, float confidence, boolean observe) throws IOException {
        Model model = ModelFile.starter();
        VerdictNames names = new VerdictNames(model);
        List<Integer> marks = new ArrayList<>();
        VerdictSink overruling = new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                if (restored) {
                    flow.overrule(names.labelNumber("ssh"), confidence, 0);
                } else {
                    flow.decide(names.labelNumber("ssh"), confidence, 0);
                }
            }
        };
        InlineSettings settings = new InlineSettings(new QueueRange(0, 0), Path.of("unread"), MASK, observe);
        VerdictSink marking =
                new MarkingSink(settings, () -> plan, names, coverage, passed, counts, (_, mark) -> marks.add(mark));
        try (Pipeline pipeline = Pipeline.classifying(
                model,
                PipelineSettings.defaults().withWorkers(0),
                () -> VerdictSink.all(List.of(overruling, marking)))) {
            pipeline.run(new MemorySource(conversation.packets()));
        }
        return marks;
    }
}
