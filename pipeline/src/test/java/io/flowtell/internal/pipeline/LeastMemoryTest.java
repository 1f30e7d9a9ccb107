package io.flowtell.internal.pipeline;

import static io.flowtell.internal.pipeline.LiveRuns.POOL;
import static io.flowtell.internal.pipeline.LiveRuns.SCHEDULING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.scheduler.Goal;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeastMemoryTest {
    private static final List<TestPacket> PACKETS =
            Conversation.tcp().handshake().data(500, -900).packets();
    private static final VerdictSink IGNORING = new VerdictSink() {};

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRefusalNamesTheLeastThatWillDo(boolean live) throws IOException {
        long least = leastBytes(live);

        assertThat(classifierUsed(live, 8, least)).isIn("middle", "shallow");
        assertThatThrownBy(() -> classifierUsed(live, 1, least - 1024)).isInstanceOf(IllegalArgumentException.class);
    }

    @Property(seed = "1", tries = 60)
    void anyLargerBudgetRunsAndItsClassifierDoesNotDependOnTheWorkers(
            @ForAll boolean live, @ForAll @IntRange(max = 3 << 20) int extraBytes) throws IOException {
        long bytes = leastBytes(live) + extraBytes;

        assertThat(classifierUsed(false, 8, bytes)).isEqualTo(classifierUsed(false, 0, bytes));
        assertThat(classifierUsed(live, 3, bytes)).isIn("deep", "middle", "shallow");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theBestClassifierIsUsedOnceItFits(boolean live) throws IOException {
        assertThat(classifierUsed(live, 2, 4 << 20)).isEqualTo("deep");
    }

    @Test
    void aLeastF1IsNotGivenUpForMemory() {
        Goal goal = new Goal(Goal.Objective.F1, 0.85, Goal.DEFAULT.maxLatency());
        Scheduling scheduling = new Scheduling(goal, SCHEDULING.profile(), SCHEDULING.listener());

        assertThatThrownBy(() -> new LivePipeline(POOL, settings(1, leastBytes(true)), scheduling, () -> IGNORING))
                .hasMessageContaining("at least");
    }

    @Test
    void aFullHostIsNamedAsTheCause() {
        assertThatThrownBy(() -> new LivePipeline(
                        POOL,
                        new VerdictNames(POOL),
                        settings(1, 1 << 30),
                        SCHEDULING,
                        () -> IGNORING,
                        1,
                        () -> 1 << 20))
                .hasMessageMatching("the host or the cgroup can spare only 460K .* at least \\d+K");
    }

    private static long leastBytes(boolean live) {
        String message = catchThrowable(() -> classifierUsed(live, 8, 1000)).getMessage();
        return Long.parseLong(message.replaceAll(".* at least (\\d+)K", "$1")) * 1024;
    }

    private static String classifierUsed(boolean live, int workers, long bytes) throws IOException {
        Statistics statistics;
        if (live) {
            try (LivePipeline pipeline = new LivePipeline(POOL, settings(workers, bytes), SCHEDULING, () -> IGNORING)) {
                pipeline.run(new MemorySource(PACKETS));
                statistics = pipeline.statistics();
            }
        } else {
            statistics = Runs.replay(POOL, settings(workers, bytes), () -> IGNORING, PACKETS);
        }
        return statistics.classifiers().keySet().stream()
                .filter(name -> statistics.classifiers().get(name) == 1)
                .findFirst()
                .orElseThrow();
    }

    private static PipelineSettings settings(int workers, long bytes) {
        return new PipelineSettings(workers, bytes, 256, 1);
    }
}
