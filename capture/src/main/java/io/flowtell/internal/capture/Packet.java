package io.flowtell.internal.capture;

/**
 * The decoded headers of one packet, overwritten by the next. Addresses are 128-bit numbers in two halves; an IPv4
 * address fills the low 32 bits. Lengths come from the headers, so a snap length does not change them. Offsets point
 * into the buffer of the {@link Frame}.
 */
public final class Packet {
    boolean ipv6;
    long sourceHigh;
    long sourceLow;
    long destinationHigh;
    long destinationLow;
    int protocol;
    int ipOffset;
    int ipHeaderLength;
    int ipLength;
    int ipId;
    boolean moreFragments;
    boolean laterFragment;
    int fragmentOffset;
    int segment;
    int count;
    int heldBytes;

    /** The {@link #datagram} of a tunnel around this packet that was fragmented, or 0. */
    long outerDatagram;

    int transportOffset;
    int transportCaptured;
    int sourcePort;
    int destinationPort;
    int payloadLength;
    int tcpFlags;
    int mss;
    int optionsLength;
    long identity;
    boolean opaque;
    boolean reply;

    public boolean isIpv6() {
        return ipv6;
    }

    public long sourceHigh() {
        return sourceHigh;
    }

    public long sourceLow() {
        return sourceLow;
    }

    public long destinationHigh() {
        return destinationHigh;
    }

    public long destinationLow() {
        return destinationLow;
    }

    /** The transport protocol, behind any IPv6 extension headers. */
    public int protocol() {
        return protocol;
    }

    /** 0 unless the protocol is TCP or UDP. */
    public int sourcePort() {
        return sourcePort;
    }

    public int destinationPort() {
        return destinationPort;
    }

    /** A digest of the VLAN and tunnel ids around the packet if those separate flows, else 0. */
    public int segment() {
        return segment;
    }

    /** Whether it, or a tunnel around it, is part of a fragmented datagram, so that {@link Fragments} must see it. */
    public boolean isFragment() {
        return moreFragments || laterFragment || outerDatagram != 0;
    }

    /** Whether it only continues a datagram, and has no transport header. */
    public boolean isLaterFragment() {
        return laterFragment;
    }

    public boolean hasMoreFragments() {
        return moreFragments;
    }

    /** Where a fragment's bytes lie in its datagram's payload. */
    public int fragmentOffset() {
        return laterFragment ? fragmentOffset : 0;
    }

    /** What a datagram's fragments share beside their addresses. */
    public int fragmentId() {
        return ipId;
    }

    /** 1, plus the fragments of its datagram that came before this first one. */
    public int count() {
        return count;
    }

    /** The IP bytes of all that {@link #count} counts. */
    public int countedBytes() {
        return ipLength + heldBytes;
    }

    public int ipOffset() {
        return ipOffset;
    }

    /** The IPv4 header with its options, or IPv6's fixed header. All of it was captured. */
    public int ipHeaderLength() {
        return ipHeaderLength;
    }

    /** The whole IP packet, header included. */
    public int ipLength() {
        return ipLength;
    }

    public int transportOffset() {
        return transportOffset;
    }

    /** How many bytes of the TCP, UDP or ICMP header were captured; 0 for other protocols. */
    public int transportCaptured() {
        return transportCaptured;
    }

    /** Bytes behind the TCP, UDP or ICMP header; for other protocols, behind the IP headers. */
    public int payloadLength() {
        return payloadLength;
    }

    /** See {@link TcpFlags}; 0 for other protocols. */
    public int tcpFlags() {
        return tcpFlags;
    }

    /** The segment size that a SYN announces, else 0. */
    public int mss() {
        return mss;
    }

    /** The bytes of IP and TCP options, by which a full TCP segment's payload falls short of the MSS. */
    public int optionsLength() {
        return optionsLength;
    }

    /**
     * What a mirrored copy shares with its original, and other packets of the flow rarely do. For TCP the sequence
     * number in the high half and the acknowledgement in the low; otherwise a digest, 0 if there was nothing to digest.
     * For ICMP and SCTP the high half is the <em>selectors</em>, which other tools count as part of a flow's name: SCTP's source and
     * destination port, or {@link Icmp}'s type and code, with an echo reply standing as its request. They are 0 if not captured.
     */
    public long identity() {
        return identity;
    }

    /** Whether the snap length left the TCP ports but not the flags, so that neither they nor the size are known. */
    public boolean isOpaque() {
        return opaque;
    }

    /** Whether this is an ICMP echo reply, and so came from the server. */
    public boolean isReply() {
        return reply;
    }

    /** What the fragments of one datagram share; never 0. IPv6 fragments need not agree on the protocol. */
    long datagram() {
        long digest = mix(mix(mix(mix(mix(segment, sourceHigh), sourceLow), destinationHigh), destinationLow), ipId);
        // Only the first fragment shows the protocol behind an authentication header.
        boolean authenticated = transportOffset > ipOffset + ipHeaderLength;
        return mix(digest, ipv6 ? -1 : authenticated ? IpProtocol.AUTHENTICATION : protocol) | 1;
    }

    private static long mix(long digest, long value) {
        long product = (digest ^ value) * 0x9E3779B97F4A7C15L;
        return product ^ product >>> 29;
    }
}
