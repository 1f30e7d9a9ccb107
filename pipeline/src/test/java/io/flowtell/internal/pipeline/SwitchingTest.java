package io.flowtell.internal.pipeline;

import static io.flowtell.internal.pipeline.LiveRuns.POOL;
import static io.flowtell.internal.pipeline.LiveRuns.PROFILE;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.scheduler.Plan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Forces far more switches on real threads than a scheduler would make. The timeout only turns a hang into a failure. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SwitchingTest {
    private static final List<TestPacket> PACKETS = Traffic.random(2, 6000);

    private record Result(int classifier, int label, float confidence, long packets, long bytes) {}

    /** Fails on a second verdict or record of a flow. */
    private static final class Results implements VerdictSink {
        final Map<List<Long>, Result> byFlow = new ConcurrentHashMap<>();
        final Set<List<Long>> decided = ConcurrentHashMap.newKeySet();
        final Set<Thread> threads = ConcurrentHashMap.newKeySet();

        @Override
        public void onVerdict(Flow flow) {
            assertThat(decided.add(identity(flow))).isTrue();
            threads.add(Thread.currentThread());
        }

        @Override
        public void onRecord(Flow flow) {
            Result result =
                    new Result(flow.classifier(), flow.label(), flow.confidence(), flow.packets(), flow.bytes());
            assertThat(byFlow.put(identity(flow), result)).isNull();
        }

        private static List<Long> identity(Flow flow) {
            int client = flow.client();
            return List.of(flow.firstTimestampNs(), flow.addressHigh(client), flow.addressLow(client), (long)
                    flow.port(client));
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 2", "8, 3"})
    void everyFlowGetsWhatItsClassifierAloneWouldHaveGivenIt(int cores, long seed) throws IOException {
        Random random = new Random(seed);
        Results live = new Results();
        // The rings have room for all the packets, so none is dropped however the threads are run.
        PipelineSettings settings = new PipelineSettings(cores, 4L << 30, 256, seed);
        Statistics statistics;
        try (LivePipeline pipeline = new LivePipeline(
                POOL, new VerdictNames(POOL), settings, LiveRuns.SCHEDULING, () -> live, cores, () -> Long.MAX_VALUE)) {
            pipeline.run(LiveRuns.source(handler -> {
                for (int i = 0; i < PACKETS.size(); i++) {
                    handler.onFrame(PACKETS.get(i).frame());
                    if (random.nextInt(150) == 0) {
                        int combination = random.nextInt(PROFILE.combinations().size());
                        pipeline.crew.orders = pipeline.crew.orders.with(
                                new Plan(PROFILE.combinations().get(combination), 1 + random.nextInt(cores)));
                        handler.onSilence(PACKETS.get(i).timestampNs());
                        LockSupport.parkNanos(random.nextInt(3) * 500_000L);
                    }
                }
            }));
            statistics = pipeline.statistics();
        }
        List<Results> alone = new ArrayList<>();
        for (int i = 0; i < POOL.classifiers().size(); i++) {
            Results results = new Results();
            Runs.replay(POOL.only(POOL.classifiers().get(i).name()), Runs.SMALL, () -> results, PACKETS);
            alone.add(results);
        }

        assertThat(statistics.dropped().get(DropReason.RING_FULL)).isZero();
        assertThat(live.decided.equals(alone.getFirst().decided)).isTrue();
        assertThat(live.byFlow.keySet().equals(alone.getFirst().byFlow.keySet()))
                .isTrue();
        live.byFlow.forEach((flow, result) -> assertThat(
                        alone.get(result.classifier()).byFlow.get(flow))
                .isEqualTo(new Result(0, result.label(), result.confidence(), result.packets(), result.bytes())));
        assertThat(live.threads).hasSizeGreaterThanOrEqualTo(Math.min(cores, 2));
        assertThat(statistics.classifiers().values()).hasSize(3).allMatch(verdicts -> verdicts > 0);
        assertThat(statistics.classifiers().values().stream()
                        .mapToLong(Long::longValue)
                        .sum())
                .isEqualTo(statistics.count(FlowCounter.FLOWS));
    }
}
