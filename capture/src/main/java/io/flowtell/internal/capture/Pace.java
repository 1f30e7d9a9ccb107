package io.flowtell.internal.capture;

/** How fast a {@link PacedSource} plays. */
public interface Pace {
    /** Every flow has ended by then, so a longer silence would show nothing more. */
    long MAX_SILENCE_NS = 300_000_000_000L;

    /** How long after the packet before it a packet is due, given how long after it was captured. */
    double gapNs(long capturedGapNs);

    /** This many times as fast as the packets were captured. */
    static Pace speed(double factor) {
        return capturedGapNs -> Math.min(capturedGapNs, MAX_SILENCE_NS) / factor;
    }

    /** Evenly spaced. */
    static Pace packetsPerSecond(double rate) {
        return _ -> 1e9 / rate;
    }
}
