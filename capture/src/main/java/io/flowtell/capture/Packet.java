package io.flowtell.capture;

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
}
