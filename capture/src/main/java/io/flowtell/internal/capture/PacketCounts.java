package io.flowtell.internal.capture;

/** How many packets one capture thread has read, skipped and lost. That thread counts; others see recent values. */
public final class PacketCounts {
    private final long[] skipped = new long[SkipReason.values().length];
    private final long[] dropped = new long[DropReason.values().length];
    private final long[] export = new long[ExportCounter.values().length];
    private long read;

    /** A negative number takes back packets that were then dropped. */
    public void addRead(long packets) {
        read += packets;
    }

    /** A negative number takes back packets that turned out to be of use. */
    public void addSkipped(SkipReason reason, int packets) {
        skipped[reason.ordinal()] += packets;
    }

    public void addDropped(DropReason reason, long packets) {
        dropped[reason.ordinal()] += packets;
    }

    public void addExport(ExportCounter counter, long count) {
        export[counter.ordinal()] += count;
    }

    public long export(ExportCounter counter) {
        return export[counter.ordinal()];
    }

    /** Skipped ones included, dropped ones not. */
    public long read() {
        return read;
    }

    public long skipped(SkipReason reason) {
        return skipped[reason.ordinal()];
    }

    public long dropped(DropReason reason) {
        return dropped[reason.ordinal()];
    }
}
