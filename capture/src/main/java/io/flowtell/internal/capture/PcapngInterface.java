package io.flowtell.internal.capture;

/**
 * What a pcapng section says about one capture interface.
 *
 * @param wholeNanosPerTick the length of a tick if that is a whole number of nanoseconds, else 0
 */
record PcapngInterface(int linkType, int snapLength, long wholeNanosPerTick, double ticksPerSecond, long offsetNs) {
    /** The default of the {@code if_tsresol} option. */
    static final int MICROSECONDS = 6;

    private static final long NANOS_PER_SECOND = 1_000_000_000L;
    private static final long MAX_SECONDS = Frame.MAX_TIMESTAMP_NS / NANOS_PER_SECOND;

    /**
     * @param snapLength 0 for no limit
     * @param resolution a negative power of ten, or of two if its top bit is set
     */
    static PcapngInterface of(int linkType, int snapLength, int resolution, long offsetSeconds) {
        double ticksPerSecond = Math.pow((resolution & 0x80) == 0 ? 10 : 2, resolution & 0x7F);
        boolean whole = ticksPerSecond <= NANOS_PER_SECOND && NANOS_PER_SECOND % (long) ticksPerSecond == 0;
        return new PcapngInterface(
                linkType,
                snapLength > 0 ? snapLength : Integer.MAX_VALUE,
                whole ? NANOS_PER_SECOND / (long) ticksPerSecond : 0,
                ticksPerSecond,
                Math.clamp(offsetSeconds, -MAX_SECONDS, MAX_SECONDS) * NANOS_PER_SECOND);
    }

    /** Converts an unsigned tick count. Times that a {@link Frame} cannot hold are clamped. */
    long timestampNs(long ticks) {
        long nanos = wholeNanosPerTick != 0 && Math.unsignedMultiplyHigh(ticks, wholeNanosPerTick) == 0
                ? ticks * wholeNanosPerTick
                : fractionalTicksToNanos(ticks);
        boolean inRange = Long.compareUnsigned(nanos, Frame.MAX_TIMESTAMP_NS) < 0;
        return inRange ? Math.clamp(nanos + offsetNs, 0, Frame.MAX_TIMESTAMP_NS) : Frame.MAX_TIMESTAMP_NS;
    }

    /** Seconds and the rest are converted apart, since a double cannot hold today's time to the nanosecond. */
    private long fractionalTicksToNanos(long ticks) {
        long perSecond = (long) ticksPerSecond;
        long seconds = Long.divideUnsigned(ticks, perSecond);
        if (Long.compareUnsigned(seconds, MAX_SECONDS) > 0) {
            return Frame.MAX_TIMESTAMP_NS;
        }
        double fraction = Long.remainderUnsigned(ticks, perSecond) / ticksPerSecond;
        return seconds * NANOS_PER_SECOND + (long) (fraction * NANOS_PER_SECOND);
    }
}
