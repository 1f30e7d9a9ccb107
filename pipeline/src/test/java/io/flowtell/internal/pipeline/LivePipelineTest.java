package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.pipeline.LiveRuns.POOL;
import static io.flowtell.internal.pipeline.LiveRuns.PROFILE;
import static io.flowtell.internal.pipeline.LiveRuns.SCHEDULING;
import static io.flowtell.internal.pipeline.LiveRuns.pauseUntil;
import static io.flowtell.internal.pipeline.LiveRuns.source;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.scheduler.Combination;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import io.flowtell.internal.scheduler.Switch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test waits for what must happen. The timeout only turns a hang into a failure. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LivePipelineTest implements VerdictSink, ScheduleListener {
    private static final long MEGABYTE = 1 << 20;
    private static final PipelineSettings SETTINGS = new PipelineSettings(1, 32 * MEGABYTE, 256, 1);

    private static final TestPacket DATAGRAM =
            Conversation.udp().data(40).packets().getFirst();

    /** The client's address, in an Ethernet frame. */
    private static final int CLIENT_OFFSET = 26;

    private final AtomicInteger verdicts = new AtomicInteger();
    private final AtomicInteger flushedVerdicts = new AtomicInteger();
    private final List<Switch> switches = new CopyOnWriteArrayList<>();
    private final List<Long> budgets = new CopyOnWriteArrayList<>();
    private int clients;

    @Test
    void aLoneFlowIsDecidedAndFlushedWhileTheLinkIsQuiet() throws IOException {
        try (LivePipeline pipeline = pipeline(POOL, PROFILE, LivePipelineTest::ample)) {
            pipeline.run(source(handler -> {
                Conversation.udp().data(1, 2, 3, 4, 5, 6).packets().forEach(packet -> handler.onFrame(packet.frame()));
                pauseUntil(handler, () -> flushedVerdicts.get() == 1);

                sendNewFlows(handler, 1);
                // The clock runs on, as a link's does: a sweep that was under way may have passed the flow before it
                // fell due.
                AtomicLong clockNs = new AtomicLong(START_NS + 3_000_000_000L);
                pauseUntil(handler, () -> {
                    handler.onSilence(clockNs.addAndGet(200_000));
                    return flushedVerdicts.get() == 2;
                });
            }));

            assertThat(pipeline.statistics().count(FlowCounter.VERDICTS)).isEqualTo(2);
        }
    }

    /** One flow's packets keep coming, and no second flow ever fills the batch. */
    @Test
    void aPartFilledBatchIsFlushedThoughTheSourceNeverPauses() throws IOException {
        Frame frame = DATAGRAM.frame();
        Model shallow = POOL.only("shallow");
        try (LivePipeline pipeline = pipeline(shallow, PROFILE.narrowedTo(shallow), LivePipelineTest::ample)) {
            pipeline.run(new PacketSource() {
                @Override
                public int poll(PacketHandler handler) {
                    handler.onFrame(frame);
                    return flushedVerdicts.get() == 0 ? 1 : END;
                }

                @Override
                public void close() {}
            });

            assertThat(pipeline.statistics().count(FlowCounter.VERDICTS)).isOne();
        }
    }

    @Test
    void aBlockedWorkerCostsCountedPacketsAndNoWrongLabel() throws IOException {
        CompletableFuture<Void> blocked = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        List<String> labels = new CopyOnWriteArrayList<>();
        VerdictSink sink = new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                blocked.complete(null);
                released.join();
                if (flow.port(flow.server()) == 7) {
                    labels.add(POOL.verdictLabels().get(flow.label()));
                }
            }
        };
        List<TestPacket> victim = Conversation.udp("203.0.113.1:40000", "203.0.113.2:7")
                .data(1, 2, 3)
                .packets();
        List<TestPacket> first = Conversation.udp().data(1, 2, 3, 4, 5, 6).packets();
        try (LivePipeline pipeline = new LivePipeline(
                POOL, new VerdictNames(POOL), SETTINGS, SCHEDULING, () -> sink, 1, LivePipelineTest::ample)) {
            pipeline.run(source(handler -> {
                handler.onFrame(victim.getFirst().frame());
                first.forEach(packet -> handler.onFrame(packet.frame()));
                pauseUntil(handler, blocked::isDone);
                for (int i = 0; i < 20_000; i++) {
                    handler.onFrame(DATAGRAM.frame());
                }
                handler.onFrame(victim.get(1).frame());
                released.complete(null);
            }));
            Statistics statistics = pipeline.statistics();

            assertThat(statistics.packets())
                    .isEqualTo(statistics.count(FlowCounter.FLOW_PACKETS))
                    .isLessThan(20_000);
            assertThat(statistics.packets() + statistics.dropped().get(DropReason.RING_FULL))
                    .isEqualTo(20_008);
            assertThat(labels).containsExactly(Model.UNKNOWN);
            assertThat(statistics.warnings())
                    .singleElement()
                    .asString()
                    .contains("dropped", "; 1 flows that lost some");
        }
    }

    /** The profile has the best classifier take a millisecond a flow, which no host's speed makes up for. */
    @Test
    void loadBringsASwitchAndQuietTheWayBack() throws IOException {
        Profile dearBest = new Profile(PROFILE.combinations().stream()
                .map(each -> new Combination(
                        each.classifier(),
                        each.name(),
                        each.f1(),
                        each.batchSize(),
                        each.classifier() == 0 ? each.batchSize() * 1e6 : each.decisionNs(),
                        each.workerBytes()))
                .toList());
        try (LivePipeline pipeline = pipeline(POOL, dearBest, LivePipelineTest::ample)) {
            pipeline.run(source(handler -> {
                pauseUntil(handler, () -> {
                    sendNewFlows(handler, 50);
                    return pipeline.plan().combination().classifier() > 0;
                });
                pauseUntil(
                        handler,
                        () -> !switches.isEmpty()
                                && switches.getLast().to().combination().classifier() == 0);
            }));

            assertThat(switches.getFirst().reason()).isEqualTo(Switch.Reason.LOAD);
            assertThat(switches.getLast().reason()).isEqualTo(Switch.Reason.EASED);
            assertThat(pipeline.statistics().switches()).isEqualTo(switches.size());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSmallerBudgetGivesMemoryBackAndLosesNoVerdict(boolean byTheHost) throws IOException {
        AtomicLong hostBytes = new AtomicLong(1L << 40);
        CompletableFuture<LivePipeline> started = new CompletableFuture<>();
        LongSupplier spare =
                () -> hostBytes.get() - (started.isDone() ? started.join().residentBytes() : 0);
        try (LivePipeline pipeline = pipeline(POOL, PROFILE, spare)) {
            started.complete(pipeline);
            pipeline.run(source(handler -> {
                pauseUntil(handler, () -> {
                    sendNewFlows(handler, 500);
                    return pipeline.residentBytes() > 28 * MEGABYTE;
                });
                if (byTheHost) {
                    hostBytes.set(24 * MEGABYTE);
                } else {
                    pipeline.limitMemory(12 * MEGABYTE);
                }
                pauseUntil(handler, () -> {
                    sendNewFlows(handler, 100);
                    return pipeline.residentBytes() <= 12 * MEGABYTE;
                });
            }));
            Statistics statistics = pipeline.statistics();

            assertThat(budgets).isNotEmpty().allMatch(bytes -> bytes <= 12 * MEGABYTE);
            assertThat(statistics.count(FlowCounter.EVICTED)).isPositive();
            assertThat(verdicts.longValue() + statistics.dropped().get(DropReason.RING_FULL))
                    .isEqualTo(clients);
        }
    }

    @Test
    void aWorkersFailureEndsARunOnAQuietLink() {
        VerdictSink failing = new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                throw new IllegalStateException("no room");
            }
        };
        try (LivePipeline pipeline = new LivePipeline(POOL, SETTINGS, SCHEDULING, () -> failing)) {
            assertThatThrownBy(() -> pipeline.run(source(handler -> {
                        sendNewFlows(handler, 1);
                        handler.onRestart();
                        pauseUntil(handler, () -> false);
                    })))
                    .hasMessage("no room");
        }
        assertThat(Runs.workerThreads()).isEmpty();
    }

    @Override
    public void onVerdict(Flow flow) {
        verdicts.incrementAndGet();
    }

    @Override
    public void flush() {
        flushedVerdicts.accumulateAndGet(verdicts.get(), Math::max);
    }

    @Override
    public void onSwitch(Switch change) {
        switches.add(change);
    }

    @Override
    public void onBudget(long fromBytes, long toBytes) {
        budgets.add(toBytes);
    }

    private LivePipeline pipeline(Model model, Profile profile, LongSupplier spareBytes) {
        return new LivePipeline(
                model,
                new VerdictNames(model),
                SETTINGS,
                new Scheduling(Goal.DEFAULT, profile, this),
                () -> this,
                1,
                spareBytes);
    }

    private static long ample() {
        return Long.MAX_VALUE;
    }

    /** Of one packet each. */
    private void sendNewFlows(PacketHandler handler, int flows) {
        for (int i = 0; i < flows; i++) {
            handler.onFrame(
                    DATAGRAM.patch(CLIENT_OFFSET, "%08x".formatted(++clients)).frame());
        }
    }
}
