package io.flowtell.internal.capture;

import org.jspecify.annotations.Nullable;

/**
 * Decodes the header that follows IP.
 *
 * <pre>
 * TCP   0 ports   4 sequence   8 acknowledgement   12 header words (high nibble)   13 flags   20 options
 * UDP   0 ports   4 length   6 checksum
 * ICMP  0 type   1 code   2 checksum   4 rest of header
 * </pre>
 */
final class TransportDecoder {
    static final int UDP_HEADER_BYTES = 8;

    private static final int PORTS_BYTES = 4;
    private static final int TCP_HEADER_BYTES = 20;
    private static final int TCP_BYTES_THROUGH_FLAGS = 14;
    private static final int ICMP_HEADER_BYTES = 8;
    private static final int ICMP_ECHO_REPLY = 0;
    private static final int ICMPV6_ECHO_REPLY = 129;
    private static final int OPTION_END = 0;
    private static final int OPTION_PADDING = 1;
    private static final int OPTION_MSS = 2;

    private TransportDecoder() {}

    static @Nullable SkipReason decode(Frame frame, Packet packet) {
        int offset = packet.transportOffset;
        int length = packet.ipOffset + packet.ipLength - offset;
        // Link-layer padding and trailers lie past the IP length, and are no part of the packet.
        int captured = Math.max(0, Math.min(length, frame.limit() - offset));
        clear(packet);
        if (packet.laterFragment) {
            return null;
        }
        int protocol = packet.protocol;
        if (protocol != IpProtocol.TCP && protocol != IpProtocol.UDP) {
            decodePortless(frame, packet, length, captured);
            return null;
        }
        if (captured < PORTS_BYTES) {
            return length < PORTS_BYTES ? SkipReason.MALFORMED : SkipReason.CUT_HEADERS;
        }
        int ports = frame.i32(offset);
        packet.sourcePort = ports >>> 16;
        packet.destinationPort = ports & 0xFFFF;
        return protocol == IpProtocol.TCP
                ? decodeTcp(frame, packet, length, captured)
                : decodeUdp(frame, packet, length, captured);
    }

    /** Leaves a packet with no transport header and no payload. */
    private static void clear(Packet packet) {
        packet.count = 1;
        packet.heldBytes = 0;
        packet.transportCaptured = 0;
        packet.sourcePort = 0;
        packet.destinationPort = 0;
        packet.payloadLength = 0;
        packet.tcpFlags = 0;
        packet.mss = 0;
        packet.optionsLength = 0;
        packet.identity = 0;
        packet.opaque = false;
        packet.reply = false;
    }

    private static @Nullable SkipReason decodeTcp(Frame frame, Packet packet, int length, int captured) {
        int offset = packet.transportOffset;
        if (captured < TCP_BYTES_THROUGH_FLAGS) {
            packet.transportCaptured = captured;
            packet.opaque = true;
            return length < TCP_HEADER_BYTES && !packet.moreFragments ? SkipReason.MALFORMED : null;
        }
        int control = frame.u16(offset + 12);
        int headerLength = (control >> 12) * 4;
        if (headerLength < TCP_HEADER_BYTES || (headerLength > length && !packet.moreFragments)) {
            return SkipReason.MALFORMED;
        }
        int plainIpLength = packet.ipv6 ? IpDecoder.IPV6_HEADER_BYTES : IpDecoder.IPV4_HEADER_BYTES;
        packet.transportCaptured = Math.min(captured, headerLength);
        packet.payloadLength = Math.max(0, length - headerLength);
        packet.tcpFlags = control & 0xFF;
        packet.optionsLength = offset - packet.ipOffset - plainIpLength + headerLength - TCP_HEADER_BYTES;
        packet.identity = frame.i64(offset + 4);
        if ((control & TcpFlags.SYN) != 0) {
            packet.mss = findMss(frame, offset + TCP_HEADER_BYTES, offset + packet.transportCaptured);
        }
        return null;
    }

    private static int findMss(Frame frame, int start, int end) {
        int option = start;
        while (option + 4 <= end) {
            int kind = frame.u8(option);
            int length = kind == OPTION_PADDING ? 1 : frame.u8(option + 1);
            if (kind == OPTION_MSS && length == 4) {
                return frame.u16(option + 2);
            }
            if (kind == OPTION_END || length == 0) {
                break;
            }
            option += length;
        }
        return 0;
    }

    private static @Nullable SkipReason decodeUdp(Frame frame, Packet packet, int length, int captured) {
        if (length < UDP_HEADER_BYTES) {
            return SkipReason.MALFORMED;
        }
        int offset = packet.transportOffset;
        int datagramLength = length;
        int checksum = 0;
        if (captured >= UDP_HEADER_BYTES) {
            // A first fragment stands for its whole datagram, whose size only the UDP header knows.
            int declared = frame.u16(offset + 4);
            if (declared >= UDP_HEADER_BYTES && (declared <= length || packet.moreFragments)) {
                datagramLength = declared;
            }
            checksum = frame.u16(offset + 6);
        }
        packet.transportCaptured = Math.min(captured, UDP_HEADER_BYTES);
        packet.payloadLength = datagramLength - UDP_HEADER_BYTES;
        packet.identity = digest(frame, packet, checksum, offset + UDP_HEADER_BYTES, offset + captured);
        return null;
    }

    private static void decodePortless(Frame frame, Packet packet, int length, int captured) {
        int offset = packet.transportOffset;
        packet.payloadLength = length;
        packet.identity = digest(frame, packet, 0, offset, offset + captured);
        if (Icmp.is(packet.protocol)) {
            int echoReply = packet.protocol == IpProtocol.ICMP ? ICMP_ECHO_REPLY : ICMPV6_ECHO_REPLY;
            packet.transportCaptured = Math.min(captured, ICMP_HEADER_BYTES);
            packet.payloadLength = Math.max(0, length - ICMP_HEADER_BYTES);
            packet.reply = captured > 0 && frame.u8(offset) == echoReply;
            int type = packet.reply ? Icmp.partner(packet.protocol, echoReply) : captured < 2 ? 0 : frame.u8(offset);
            putSelectors(packet, captured < 2 ? 0 : Icmp.selectors(type, frame.u8(offset + 1)));
        } else if (packet.protocol == IpProtocol.SCTP) {
            putSelectors(packet, captured < PORTS_BYTES ? 0 : frame.i32(offset));
        }
    }

    private static void putSelectors(Packet packet, int selectors) {
        packet.identity = (long) selectors << 32 | Integer.toUnsignedLong(Long.hashCode(packet.identity));
    }

    /** The id and checksum alone would not do: senders leave the one at 0 and the other to the network card. */
    private static long digest(Frame frame, Packet packet, int checksum, int start, int end) {
        long digest = (long) packet.ipId << 16 | checksum;
        if (end - start >= Long.BYTES) {
            digest += frame.i64(start) * 0x9E3779B97F4A7C15L + frame.i64(end - Long.BYTES);
        }
        return digest;
    }
}
