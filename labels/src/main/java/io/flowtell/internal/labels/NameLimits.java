package io.flowtell.internal.labels;

/** What bounds the memory of a {@link NameLabeller}. docs/names.md states these. */
final class NameLimits {
    static final long SECOND_NS = 1_000_000_000L;

    /** How long after its start a flow may be asked about. What is forgotten later than this is no loss. */
    static final long ASKED_WITHIN_NS = 35 * 60 * SECOND_NS;

    /** How long a message waits for its next part. */
    static final long PATIENCE_NS = 30 * SECOND_NS;

    static final int MESSAGE_BYTES = 16_384;

    /** For TCP, and as many again for QUIC. */
    static final int PENDING_MESSAGES = 4096;

    static final int REORDERED_STREAMS = 2048;
    static final int REORDERED_SEGMENTS_PER_STREAM = 256;
    static final int SIGHTINGS = 500_000;
    static final int SIGHTINGS_PER_TUPLE = 1024;
    static final int DNS_ANSWERS = 500_000;
    static final int DNS_ANSWERS_PER_ADDRESS = 256;
    static final int ECH_NAMES = 20_000;
    static final int ECH_CHANGES_PER_NAME = 32;
    static final int CACHE_ENTRIES = 50_000;

    private NameLimits() {}
}
