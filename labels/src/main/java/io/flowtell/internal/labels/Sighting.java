package io.flowtell.internal.labels;

/** A server name that a packet of some flow showed. Later packets of that flow may add to it. */
final class Sighting {
    final Evidence evidence;
    final String name;
    final long timestampNs;

    /** Whether its hello has the extension of Encrypted ClientHello, be it real or GREASE. */
    boolean hasEch;

    /** Whether the end of its hello is missing, and might have that extension. */
    boolean unfinished;

    /** When another connection took its ports. */
    long supersededNs = Long.MAX_VALUE;

    Sighting(Evidence evidence, String name, long timestampNs) {
        this.evidence = evidence;
        this.name = name;
        this.timestampNs = timestampNs;
    }
}
