package io.flowtell.internal.inline;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.NetlinkWriter;
import io.flowtell.internal.encoder.Flow;

/** A mark for one connection, kept until the kernel has taken it. The names are those of {@code nfnetlink_conntrack.h}. */
final class MarkRequest {
    static final int MAX_BYTES = 128;

    /** Without NLM_F_CREATE it only changes a connection. */
    private static final int IPCTNL_MSG_CT_NEW = 0x100;

    private static final int AF_INET = 2;
    private static final int AF_INET6 = 10;
    private static final int CTA_TUPLE_ORIG = 1;
    private static final int CTA_MARK = 8;
    private static final int CTA_MARK_MASK = 21;
    private static final int CTA_TUPLE_IP = 1;
    private static final int CTA_TUPLE_PROTO = 2;
    private static final int CTA_IP_V4_SRC = 1;
    private static final int CTA_IP_V4_DST = 2;
    private static final int CTA_IP_V6_SRC = 3;
    private static final int CTA_IP_V6_DST = 4;
    private static final int CTA_PROTO_NUM = 1;
    private static final int CTA_PROTO_SRC_PORT = 2;
    private static final int CTA_PROTO_DST_PORT = 3;

    // By the flow's sides.
    private final long[] addressHigh = new long[2];
    private final long[] addressLow = new long[2];
    private final int[] port = new int[2];

    private int client;
    private boolean ipv6;
    private int protocol = IpProtocol.TCP;
    private int mark;

    void set(Flow flow, int newMark) {
        for (int side = 0; side < 2; side++) {
            addressHigh[side] = flow.addressHigh(side);
            addressLow[side] = flow.addressLow(side);
            port[side] = flow.port(side);
        }
        client = flow.client();
        ipv6 = flow.isIpv6();
        protocol = flow.protocol();
        mark = newMark;
    }

    /** The kernel looks the tuple up among both directions of its connections. */
    void write(NetlinkWriter out, int sequence, MarkMask mask, boolean fromServer) {
        int from = fromServer ? client ^ 1 : client;
        int to = from ^ 1;
        out.begin(IPCTNL_MSG_CT_NEW, sequence, ipv6 ? AF_INET6 : AF_INET, 0);
        int tuple = out.beginNest(CTA_TUPLE_ORIG);
        int addresses = out.beginNest(CTA_TUPLE_IP);
        if (ipv6) {
            out.put128(CTA_IP_V6_SRC, addressHigh[from], addressLow[from])
                    .put128(CTA_IP_V6_DST, addressHigh[to], addressLow[to]);
        } else {
            out.put(CTA_IP_V4_SRC, Integer.BYTES, addressLow[from]).put(CTA_IP_V4_DST, Integer.BYTES, addressLow[to]);
        }
        out.endNest(addresses);
        int ports = out.beginNest(CTA_TUPLE_PROTO);
        out.put(CTA_PROTO_NUM, Byte.BYTES, protocol)
                .put(CTA_PROTO_SRC_PORT, Short.BYTES, port[from])
                .put(CTA_PROTO_DST_PORT, Short.BYTES, port[to]);
        out.endNest(ports);
        out.endNest(tuple);
        out.put(CTA_MARK, Integer.BYTES, mark).put(CTA_MARK_MASK, Integer.BYTES, mask.bits());
    }
}
