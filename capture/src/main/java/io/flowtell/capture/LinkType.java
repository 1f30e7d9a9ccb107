package io.flowtell.capture;

/** The link-layer header types that are decoded, numbered as in tcpdump.org's registry. */
public final class LinkType {
    public static final int ETHERNET = 1;
    public static final int RAW = 101;
    public static final int LINUX_SLL = 113;
    public static final int IPV4 = 228;
    public static final int IPV6 = 229;
    public static final int LINUX_SLL2 = 276;

    /** What most systems call raw IP internally, and some writers put in files. */
    static final int RAW_MOST_SYSTEMS = 12;

    static final int RAW_OPENBSD = 14;

    private LinkType() {}
}
