package io.flowtell.internal.capture;

/** The link-layer header types that are decoded, numbered as in tcpdump.org's registry. */
public final class LinkType {
    public static final int BSD_LOOPBACK = 0;
    public static final int ETHERNET = 1;
    public static final int PPP = 9;
    public static final int FDDI = 10;
    public static final int PPP_HDLC = 50;
    public static final int PPPOE = 51;
    public static final int RAW = 101;
    public static final int CISCO_HDLC = 104;
    public static final int WLAN = 105;
    public static final int OPENBSD_LOOPBACK = 108;
    public static final int LINUX_SLL = 113;
    public static final int RADIOTAP = 127;
    public static final int PPI = 192;
    public static final int PPP_WITH_DIRECTION = 204;
    public static final int IPV4 = 228;
    public static final int IPV6 = 229;
    public static final int NFLOG = 239;
    public static final int LINUX_SLL2 = 276;

    /** What most systems call raw IP internally, and some writers put in files. */
    static final int RAW_MOST_SYSTEMS = 12;

    static final int RAW_OPENBSD = 14;

    private LinkType() {}
}
