package io.flowtell.capture;

/** Why a packet that was read belongs to no flow. The lower-case names appear in statistics. */
public enum SkipReason {
    NOT_IP("they are not IP (ARP, spanning tree and the like)"),
    UNSUPPORTED_LINK("Flowtell does not read their link type"),
    CUT_HEADERS("the snap length cut them before their ports; capture with -s 128 or more"),
    MALFORMED("their headers contradict themselves"),
    ORPHAN_FRAGMENT("they are fragments of a datagram whose first fragment is missing");

    private static final SkipReason[] ALL = values();

    private final String explanation;

    SkipReason(String explanation) {
        this.explanation = explanation;
    }

    /** Completes the sentence "these packets were skipped because ...". */
    public String explanation() {
        return explanation;
    }

    /** The negative number that stands for this reason where a method otherwise returns an offset. */
    int code() {
        return ~ordinal();
    }

    static SkipReason ofCode(int code) {
        return ALL[~code];
    }
}
