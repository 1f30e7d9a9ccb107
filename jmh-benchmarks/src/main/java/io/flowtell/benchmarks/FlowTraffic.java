package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.RecordedFlows.PACKETS_PER_FLOW;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.Pace;
import io.flowtell.internal.capture.PacedSource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.PcapWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Plays {@link RecordedFlows} as an {@link Offer} asks, without allocating. Each packet is stamped with the time at which it
 * is due. In every step one flow begins, and each of seven earlier ones, a stride apart, sends its next packet.
 */
final class FlowTraffic implements PacketSource {
    static final long START_NS = TimeUnit.MICROSECONDS.toNanos(TraceGenerator.START_MICROS);

    /** About 900 flows are then under way at once. */
    private static final int MAX_STRIDE = 128;

    /** Between a flow's packets, at the starting rate, as far as the stride allows. */
    private static final double PACKET_GAP_SECONDS = 0.01;

    private static final int STEPS_PER_POLL = 32;

    private final RecordedFlows recorded;
    private final Offer offer;
    private final int flows;
    private final int stride;
    private final int steps;
    private int step;
    private double elapsedNs;
    private long lastTimestampNs;
    private volatile long wallStartNs;

    FlowTraffic(RecordedFlows recorded, Offer offer) {
        this.recorded = recorded;
        this.offer = offer;
        flows = offer.flows();
        stride = Math.clamp(Math.round(offer.rateAt(0) * PACKET_GAP_SECONDS), 1, MAX_STRIDE);
        steps = flows + (PACKETS_PER_FLOW - 1) * stride;
    }

    /** Delivers each packet when it is due, or as soon after as it can. */
    PacketSource paced() {
        return new PacedSource(this, Pace.speed(1), System.err::println);
    }

    /**
     * When a {@link #paced} packet was due, by {@link System#nanoTime}. This clock starts just before the pacing's, so a
     * delay is never understated. Any thread may ask, once a packet has come.
     */
    long dueNs(long timestampNs) {
        return wallStartNs + timestampNs - START_NS;
    }

    /** Of the latest packet so far. */
    long lastDueNs() {
        return dueNs(lastTimestampNs);
    }

    /** Writes all of it as a capture. */
    void writeTo(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE)) {
            PcapWriter writer = new PcapWriter(channel, LinkType.ETHERNET, PcapWriter.Resolution.MICROSECONDS);
            PacketHandler copier = frame -> {
                try {
                    writer.write(frame);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            };
            while (poll(copier) != END) {}
            writer.flush();
        }
    }

    @Override
    public int poll(PacketHandler handler) {
        if (step == steps) {
            return END;
        }
        if (step == 0) {
            wallStartNs = System.nanoTime();
        }
        int sent = 0;
        for (int end = Math.min(steps, step + STEPS_PER_POLL); step < end; step++) {
            sent += sendStep(handler);
        }
        if (step == steps && offer.silence().isPositive()) {
            elapsedNs += (double) offer.silence().toNanos();
            send(handler, flows - 1, 0);
            sent++;
        }
        return sent;
    }

    @Override
    public void close() {}

    private int sendStep(PacketHandler handler) {
        double gapNs = 1e9 / PACKETS_PER_FLOW / offer.rateAt(elapsedNs / 1e9);
        int sent = 0;
        for (int packet = 0; packet < PACKETS_PER_FLOW; packet++) {
            int flow = step - packet * stride;
            if (flow >= 0 && flow < (packet == 0 ? flows : flows - offer.stalledFlows())) {
                send(handler, flow, packet);
                sent++;
            }
            elapsedNs += gapNs;
        }
        return sent;
    }

    private void send(PacketHandler handler, int flow, int packet) {
        lastTimestampNs = START_NS + (long) elapsedNs;
        handler.onFrame(recorded.frame(flow, packet, lastTimestampNs));
    }
}
