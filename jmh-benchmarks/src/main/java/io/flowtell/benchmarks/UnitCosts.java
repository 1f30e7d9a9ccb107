package io.flowtell.benchmarks;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.VectorWarmUp;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictSink;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.function.BiConsumer;
import org.openjdk.jmh.util.ListStatistics;

/**
 * What a warm pipeline spends on {@link SyntheticTraffic}, in its threads' processor time. The worker's time for a packet is that on
 * flows which never end; a flow's is the rest of its time on flows of 20 packets, with the table full.
 *
 * @param captureNs for each packet, on the capture thread
 * @param packetNs for each packet, on a worker
 * @param flowNs for each flow, on a worker: to begin, score, write as CSV and end it
 * @param flowBytes the memory budget over the flows that it holds
 */
record UnitCosts(double captureNs, double packetNs, double flowNs, double flowBytes) {
    private static final int ROUNDS = 9;
    private static final int ROUND_PACKETS = 1 << 23;
    private static final int PORTION_PACKETS = 1 << 12;

    private record Times(double captureNs, double workerNs, long heldFlows) {}

    static UnitCosts measure(Model model) throws InterruptedException {
        VectorWarmUp.awaitReady();
        Times brief = time(
                model,
                SyntheticTraffic.PACKETS_TO_FILL_TABLE,
                (traffic, input) -> traffic.send(PORTION_PACKETS, input));
        Times endless =
                time(model, 2 * ROUND_PACKETS, (traffic, input) -> traffic.sendWithoutNewFlows(PORTION_PACKETS, input));
        return new UnitCosts(
                brief.captureNs,
                endless.workerNs,
                (brief.workerNs - endless.workerNs) * SyntheticTraffic.PACKETS_PER_FLOW,
                (double) PipelineSettings.DEFAULT_MEMORY_BYTES / brief.heldFlows);
    }

    /** Medians of the rounds, for each packet. */
    private static Times time(Model model, int warmUpPackets, BiConsumer<SyntheticTraffic, PacketHandler> sendPortion) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        SyntheticTraffic traffic = new SyntheticTraffic();
        Census census = new Census();
        ListStatistics capture = new ListStatistics();
        ListStatistics worker = new ListStatistics();
        VerdictSink sink = VerdictSink.all(List.of(new DiscardedRows(model).newSink(), census));
        try (Pipeline pipeline =
                Pipeline.classifying(model, PipelineSettings.defaults().withWorkers(1), () -> sink)) {
            for (int round = -warmUpPackets / ROUND_PACKETS; round < ROUNDS; round++) {
                long captureBeforeNs = threads.getCurrentThreadCpuTime();
                long workerBeforeNs = round < 0 ? 0 : threads.getThreadCpuTime(census.workerId);
                for (int sent = 0; sent < ROUND_PACKETS; sent += PORTION_PACKETS) {
                    sendPortion.accept(traffic, pipeline.input());
                }
                pipeline.catchUp();
                if (round >= 0) {
                    capture.addValue((double) (threads.getCurrentThreadCpuTime() - captureBeforeNs) / ROUND_PACKETS);
                    worker.addValue(
                            (double) (threads.getThreadCpuTime(census.workerId) - workerBeforeNs) / ROUND_PACKETS);
                }
            }
            return new Times(
                    capture.getPercentile(50),
                    worker.getPercentile(50),
                    pipeline.statistics().count(FlowCounter.FLOWS) - census.ended);
        }
    }

    /** Read only while the worker has caught up. */
    private static final class Census implements VerdictSink {
        long workerId;
        long ended;

        @Override
        public void onRecord(Flow flow) {
            ended++;
        }

        @Override
        public void flush() {
            workerId = Thread.currentThread().threadId();
        }
    }
}
