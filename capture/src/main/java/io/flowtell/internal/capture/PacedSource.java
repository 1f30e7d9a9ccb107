package io.flowtell.internal.capture;

import java.io.IOException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Plays a source on the wall clock, as a link would deliver it. The schedule is fixed at the first packet, so a late packet
 * delays no other. Packets keep their timestamps, and a flow's timeouts run on those.
 */
public final class PacedSource implements LiveSource {
    /** How often a silence is reported. */
    private static final long MAX_SLEEP_NS = 10_000_000;

    private static final long TOLERATED_DELAY_NS = 500_000_000;

    /** The time, and the wait for it. */
    interface WallClock {
        long nowNs();

        /** May return early. */
        void sleep(long ns);
    }

    private final PacketSource source;
    private final Pace pace;
    private final Consumer<String> warnings;
    private final WallClock wallClock;
    private final PacketClock packetClock = new PacketClock();
    private final Gate gate = new Gate();
    private PacketHandler handler = _ -> {};
    private volatile boolean stopped;
    private boolean started;
    private boolean waitedForInput;
    private boolean atFirstPacket = true;
    private long startNs;

    // Both count from the start. The clock is read only for a packet that was not yet due at the last reading.
    private double dueNs;
    private long elapsedNs;

    /** @param warnings takes a line at the end, if the packets could not be read as fast as asked */
    public PacedSource(PacketSource source, Pace pace, Consumer<String> warnings) {
        this(source, pace, warnings, new WallClock() {
            @Override
            public long nowNs() {
                return System.nanoTime();
            }

            @Override
            public void sleep(long ns) {
                LockSupport.parkNanos(ns);
            }
        });
    }

    PacedSource(PacketSource source, Pace pace, Consumer<String> warnings, WallClock wallClock) {
        this.source = source;
        this.pace = pace;
        this.warnings = warnings;
        this.wallClock = wallClock;
    }

    /** Returns only when the packets are due. Until then the handler hears of the silence. */
    @Override
    public int poll(PacketHandler handler) throws IOException {
        this.handler = handler;
        int count = source.poll(gate);
        if (stopped) {
            return END;
        }
        if (count == END && started && !waitedForInput && readClock() - dueNs > TOLERATED_DELAY_NS) {
            warnings.accept("could not read the packets at that pace: " + (long) (dueNs / 1e6) + " ms of them took "
                    + elapsedNs / 1_000_000 + " ms");
        }
        return count;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private long readClock() {
        elapsedNs = wallClock.nowNs() - startNs;
        return elapsedNs;
    }

    /** The packets' time runs evenly from the packet before to this one, and never passes it. */
    private void awaitDue(long timestampNs, long capturedGapNs, double gapNs) {
        while (readClock() < dueNs && !stopped) {
            double left = Math.min(1, (dueNs - elapsedNs) / gapNs);
            handler.onSilence(timestampNs - (long) (capturedGapNs * left));
            wallClock.sleep((long) Math.min(Math.ceil(dueNs - readClock()), MAX_SLEEP_NS));
        }
    }

    private final class Gate implements PacketHandler {
        @Override
        public void onFrame(Frame frame) {
            long beforeNs = packetClock.nowNs();
            long capturedGapNs = packetClock.advance(frame.timestampNs()) - beforeNs;
            if (atFirstPacket) {
                atFirstPacket = false;
                capturedGapNs = 0;
                startNs = started ? startNs : wallClock.nowNs();
            }
            double gapNs = started ? pace.gapNs(capturedGapNs) : 0;
            started = true;
            dueNs += gapNs;
            if (dueNs > elapsedNs) {
                awaitDue(frame.timestampNs(), capturedGapNs, gapNs);
            }
            if (!stopped) {
                handler.onFrame(frame);
            }
        }

        @Override
        public void onRestart() {
            packetClock.restart();
            atFirstPacket = true;
            handler.onRestart();
        }

        @Override
        public void onPause() {
            waitedForInput = true;
            handler.onPause();
        }

        @Override
        public void onDropped(DropReason reason, long packets) {
            handler.onDropped(reason, packets);
        }
    }
}
