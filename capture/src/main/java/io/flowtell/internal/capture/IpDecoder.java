package io.flowtell.internal.capture;

import org.jspecify.annotations.Nullable;

/**
 * Decodes IPv4 (RFC 791) and IPv6 with its extension headers (RFC 8200), and any authentication header (RFC 4302),
 * up to the start of the transport header.
 *
 * <pre>
 * IPv4  0 version, header words   2 total length   4 id   6 flags, fragment offset   9 protocol   12 source   16 destination
 * IPv6  0 version   4 payload length   6 next header   8 source   24 destination
 * </pre>
 */
final class IpDecoder {
    static final int IPV4_HEADER_BYTES = 20;
    static final int IPV6_HEADER_BYTES = 40;

    /** Far above any offloaded packet; it keeps sums of lengths and offsets within an int. */
    private static final int MAX_OFFLOADED_BYTES = 1 << 24;

    private IpDecoder() {}

    static @Nullable SkipReason decode(Frame frame, int offset, Packet packet) {
        if (!frame.holds(offset + IPV4_HEADER_BYTES)) {
            return SkipReason.CUT_HEADERS;
        }
        packet.ipOffset = offset;
        int first = frame.u8(offset);
        return switch (first >> 4) {
            case 4 -> decodeIpv4(frame, offset, (first & 0xF) * 4, packet);
            case 6 -> decodeIpv6(frame, offset, packet);
            default -> SkipReason.MALFORMED;
        };
    }

    private static @Nullable SkipReason decodeIpv4(Frame frame, int offset, int headerLength, Packet packet) {
        long words = frame.i64(offset);
        int length = (int) (words >>> 32) & 0xFFFF;
        if (length == 0) {
            length = offloadedLength(frame, offset);
        }
        if (headerLength < IPV4_HEADER_BYTES || length < headerLength) {
            return SkipReason.MALFORMED;
        }
        if (!frame.holds(offset + headerLength)) {
            return SkipReason.CUT_HEADERS;
        }
        long addresses = frame.i64(offset + 12);
        packet.ipv6 = false;
        packet.sourceHigh = 0;
        packet.sourceLow = addresses >>> 32;
        packet.destinationHigh = 0;
        packet.destinationLow = addresses & 0xFFFF_FFFFL;
        packet.protocol = frame.u8(offset + 9);
        packet.ipHeaderLength = headerLength;
        packet.ipLength = length;
        packet.ipId = (int) words >>> 16;
        packet.moreFragments = (words & 0x2000) != 0;
        packet.fragmentOffset = ((int) words & 0x1FFF) * 8;
        packet.laterFragment = packet.fragmentOffset != 0;
        packet.transportOffset = offset + headerLength;
        return packet.protocol == IpProtocol.AUTHENTICATION ? skipExtensions(frame, packet) : null;
    }

    private static @Nullable SkipReason decodeIpv6(Frame frame, int offset, Packet packet) {
        if (!frame.holds(offset + IPV6_HEADER_BYTES)) {
            return SkipReason.CUT_HEADERS;
        }
        int payloadLength = frame.u16(offset + 4);
        packet.ipv6 = true;
        packet.sourceHigh = frame.i64(offset + 8);
        packet.sourceLow = frame.i64(offset + 16);
        packet.destinationHigh = frame.i64(offset + 24);
        packet.destinationLow = frame.i64(offset + 32);
        packet.protocol = frame.u8(offset + 6);
        packet.ipHeaderLength = IPV6_HEADER_BYTES;
        packet.ipLength = payloadLength == 0 && packet.protocol != IpProtocol.NO_NEXT_HEADER
                ? offloadedLength(frame, offset)
                : IPV6_HEADER_BYTES + payloadLength;
        packet.ipId = 0;
        packet.moreFragments = false;
        packet.laterFragment = false;
        packet.transportOffset = offset + IPV6_HEADER_BYTES;
        return isExtension(packet) ? skipExtensions(frame, packet) : null;
    }

    private static @Nullable SkipReason skipExtensions(Frame frame, Packet packet) {
        while (isExtension(packet) && !packet.laterFragment) {
            int header = packet.transportOffset;
            if (!frame.holds(header + 8)) {
                return SkipReason.CUT_HEADERS;
            }
            if (packet.protocol == IpProtocol.FRAGMENT) {
                int place = frame.u16(header + 2);
                packet.fragmentOffset = place & 0xFFF8;
                packet.laterFragment = packet.fragmentOffset != 0;
                packet.moreFragments = (place & 1) != 0;
                packet.ipId = frame.i32(header + 4);
                packet.transportOffset += 8;
            } else if (packet.protocol == IpProtocol.AUTHENTICATION) {
                packet.transportOffset += (frame.u8(header + 1) + 2) * 4;
            } else {
                packet.transportOffset += (frame.u8(header + 1) + 1) * 8;
            }
            packet.protocol = frame.u8(header);
        }
        return packet.transportOffset > packet.ipOffset + packet.ipLength ? SkipReason.MALFORMED : null;
    }

    private static boolean isExtension(Packet packet) {
        return switch (packet.protocol) {
            case IpProtocol.AUTHENTICATION -> true;
            case IpProtocol.HOP_BY_HOP, IpProtocol.ROUTING, IpProtocol.FRAGMENT, IpProtocol.DESTINATION_OPTIONS ->
                packet.ipv6;
            default -> false;
        };
    }

    /** A sender that leaves segmentation to its network card may leave the length field at 0. */
    private static int offloadedLength(Frame frame, int offset) {
        return Math.min(frame.wireLength() - (offset - frame.offset()), MAX_OFFLOADED_BYTES);
    }
}
