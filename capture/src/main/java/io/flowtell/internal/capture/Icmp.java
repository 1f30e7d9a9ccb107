package io.flowtell.internal.capture;

/** What ICMP and ICMPv6 have in place of ports. */
public final class Icmp {
    public static final int NO_PARTNER = -1;

    /** A request, then its answer. These are the pairs that Zeek and the Community ID know. */
    private static final int[] PAIRS = {8, 0, 10, 9, 13, 14, 15, 16, 17, 18};

    private static final int[] PAIRS_V6 = {128, 129, 130, 131, 133, 134, 135, 136, 139, 140, 144, 145};

    private Icmp() {}

    public static boolean is(int protocol) {
        return protocol == IpProtocol.ICMP || protocol == IpProtocol.ICMPV6;
    }

    /** The type that answers this one, or that it answers. */
    public static int partner(int protocol, int type) {
        int[] pairs = protocol == IpProtocol.ICMP ? PAIRS : PAIRS_V6;
        for (int i = 0; i < pairs.length; i++) {
            if (pairs[i] == type) {
                return pairs[i ^ 1];
            }
        }
        return NO_PARTNER;
    }

    /** Of the selectors in {@link Packet#identity}. */
    public static int type(int selectors) {
        return selectors >>> 24;
    }

    public static int code(int selectors) {
        return selectors >>> 16 & 0xFF;
    }

    /** What stands in the receiver's port: the partner type, or else the code. The sender's port is the type. */
    public static int receiverPort(int protocol, int selectors) {
        int partner = partner(protocol, type(selectors));
        return partner == NO_PARTNER ? code(selectors) : partner;
    }

    /** Never 0. */
    static int selectors(int type, int code) {
        return type << 24 | code << 16 | 0xFFFF;
    }
}
