package io.flowtell.internal.capture;

/** IP protocol numbers, from IANA's registry. */
public final class IpProtocol {
    public static final int ICMP = 1;
    public static final int TCP = 6;
    public static final int UDP = 17;
    public static final int ICMPV6 = 58;
    public static final int SCTP = 132;

    static final int HOP_BY_HOP = 0;
    static final int ROUTING = 43;
    static final int FRAGMENT = 44;
    static final int AUTHENTICATION = 51;
    static final int NO_NEXT_HEADER = 59;
    static final int DESTINATION_OPTIONS = 60;

    private IpProtocol() {}

    /** The name that verdicts use: the usual one in lower case, else the number. */
    public static String name(int protocol) {
        return switch (protocol) {
            case ICMP -> "icmp";
            case 2 -> "igmp";
            case TCP -> "tcp";
            case UDP -> "udp";
            case 47 -> "gre";
            case 50 -> "esp";

            case ICMPV6 -> "icmpv6";
            case 89 -> "ospf";
            case 103 -> "pim";
            case 112 -> "vrrp";
            case SCTP -> "sctp";
            default -> Integer.toString(protocol);
        };
    }
}
