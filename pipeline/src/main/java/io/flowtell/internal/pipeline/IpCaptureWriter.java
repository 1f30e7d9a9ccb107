package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PcapWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;

/**
 * Writes IP packets from any links as one capture of raw IP. Where segments separate flows, each packet gets an Ethernet header
 * instead, with two VLAN tags that stand for its segment. Belongs to one thread at a time.
 */
final class IpCaptureWriter {
    private static final int ADDRESS_BYTES = 12;
    private static final int LINK_BYTES = ADDRESS_BYTES + 2 * Integer.BYTES + Short.BYTES;
    private static final int OUTER_TAG = 0x88A8 << 16;
    private static final int INNER_TAG = 0x8100 << 16;
    private static final short IPV4 = 0x0800;
    private static final short IPV6 = (short) 0x86DD;

    static final int MAX_PACKET_BYTES = PcapWriter.SNAP_LENGTH - LINK_BYTES;

    private final ByteBuffer staged = ByteBuffer.allocate(PcapWriter.SNAP_LENGTH);
    private final PcapWriter pcap;
    private final int linkBytes;
    private long timeNs;
    private int segment;
    private int ipLength;

    IpCaptureWriter(WritableByteChannel channel, DecodeRules rules) {
        linkBytes = rules.separateSegments() ? LINK_BYTES : 0;
        pcap = new PcapWriter(
                channel, linkBytes > 0 ? LinkType.ETHERNET : LinkType.RAW, PcapWriter.Resolution.NANOSECONDS);
    }

    /** Returns where to put the next packet's bytes. It never touches the channel, so a lock may be held. */
    ByteBuffer stage(long packetTimeNs, int packetSegment, int packetIpLength) {
        timeNs = packetTimeNs;
        segment = packetSegment;
        ipLength = packetIpLength;
        return staged.clear().position(linkBytes);
    }

    void writeStaged() throws IOException {
        if (linkBytes > 0) {
            // Flows differ only in the upper 23 bits of a segment.
            staged.putInt(ADDRESS_BYTES, OUTER_TAG | segment >>> 20)
                    .putInt(ADDRESS_BYTES + Integer.BYTES, INNER_TAG | (segment >>> 8 & 0xFFE) | 1)
                    .putShort(LINK_BYTES - Short.BYTES, staged.get(LINK_BYTES) >> 4 == 4 ? IPV4 : IPV6);
        }
        staged.flip();
        pcap.beginRecord(timeNs, staged.remaining(), linkBytes + ipLength).put(staged);
    }

    void flush() throws IOException {
        pcap.flush();
    }
}
