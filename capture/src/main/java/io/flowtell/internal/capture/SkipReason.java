package io.flowtell.internal.capture;

/** Why a packet that was read belongs to no flow. The lower-case names appear in statistics. */
public enum SkipReason {
    NOT_IP("they are not IP (ARP, spanning tree and the like)"),
    UNSUPPORTED_LINK("Flowtell does not read their link type"),
    ENCRYPTED_LINK("they are encrypted 802.11 frames; decrypt them first, or capture behind the access point"),
    TOO_DEEP("they have more than " + PacketDecoder.MAX_TUNNELS + " tunnels, or " + TagDecoder.MAX_TAGS
            + " tags in a row"),
    CUT_HEADERS("the snap length cut them before their ports; capture with a larger -s"),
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
