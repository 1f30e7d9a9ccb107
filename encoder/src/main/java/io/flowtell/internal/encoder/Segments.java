package io.flowtell.internal.encoder;

import static org.agrona.UnsafeApi.getByte;
import static org.agrona.UnsafeApi.putByte;
import static org.agrona.UnsafeApi.putCharUnaligned;

import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.ringbuffer.FlowKey;
import io.flowtell.internal.ringbuffer.HeaderBytes;
import io.flowtell.internal.ringbuffer.HeaderBytes.Layer;
import io.flowtell.internal.ringbuffer.HeaderRecord;

/** Works out the TCP segments on the wire that a packet captured with offloads on stands for. */
final class Segments {
    private static final int ETHERNET_IPV4_MSS = 1460;
    private static final int ETHERNET_IPV6_MSS = 1440;

    /** Linux sends no smaller segments whatever is announced. */
    private static final int MIN_SEGMENT_BYTES = 48;

    private static final int IPV6_HEADER_BYTES = 40;

    private Segments() {}

    /** The payload of a full segment. An MSS of 0 was not seen, and is taken to be Ethernet's. */
    static int size(long record, int senderMss, int receiverMss) {
        int usual = FlowKey.isIpv6(HeaderRecord.key(record)) ? ETHERNET_IPV6_MSS : ETHERNET_IPV4_MSS;
        int options = HeaderRecord.optionsLength(record);
        int allowed = Math.max(MIN_SEGMENT_BYTES, (receiverMss != 0 ? receiverMss : usual) - options);
        int payload = HeaderRecord.payloadLength(record);
        // A sender that announces less than it may send usually has a small MTU, but some send full segments anyway.
        if (payload <= allowed || senderMss == 0 || payload % allowed == 0) {
            return allowed;
        }
        return Math.clamp(senderMss - options, MIN_SEGMENT_BYTES, allowed);
    }

    /** Gives a copy of the packet's headers the length and flags that one of its segments had. */
    static void rewriteHeaders(long headers, long record, int payload, boolean lastSegment) {
        int ipLength = HeaderRecord.ipLength(record) - HeaderRecord.payloadLength(record) + payload;
        if (FlowKey.isIpv6(HeaderRecord.key(record))) {
            putCharUnaligned(
                    null, HeaderBytes.start(headers, Layer.IPV6) + 4, (char) (ipLength - IPV6_HEADER_BYTES), true);
        } else {
            putCharUnaligned(null, HeaderBytes.start(headers, Layer.IPV4) + 2, (char) ipLength, true);
        }
        if (!lastSegment) {
            long flags = HeaderBytes.start(headers, Layer.TCP) + 13;
            putByte(flags, (byte) (getByte(flags) & ~(TcpFlags.PSH | TcpFlags.FIN)));
        }
    }
}
