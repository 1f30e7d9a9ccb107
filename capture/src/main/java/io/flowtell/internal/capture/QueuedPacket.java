package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.NetlinkWriter.ALIGNMENT;
import static io.flowtell.internal.capture.NetlinkWriter.ATTRIBUTE_HEADER_BYTES;
import static io.flowtell.internal.capture.NetlinkWriter.ATTRIBUTE_TYPE;
import static io.flowtell.internal.capture.NetlinkWriter.HEADER_BYTES;
import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.BitUtil;
import org.agrona.DirectBuffer;

/** What a netfilter queue's message says of its packet. Reusable. {@link NetlinkWriter} shows the layout. */
final class QueuedPacket {
    private static final int NFQA_PACKET_HDR = 1;
    private static final int NFQA_PAYLOAD = 10;
    private static final int NFQA_CAP_LEN = 13;

    /** Counts up from 1 in each queue, and wraps. */
    int id;

    /** Where the IP header is. */
    int offset;

    int capturedLength;

    /** 0 if the packet was copied whole. */
    int wireLength;

    /** Returns whether the message between these offsets has a packet's id. */
    boolean read(DirectBuffer buffer, int start, int end) {
        boolean hasId = false;
        offset = start;
        capturedLength = 0;
        wireLength = 0;
        int at = start + HEADER_BYTES;
        while (at + ATTRIBUTE_HEADER_BYTES <= end && buffer.getChar(at) >= ATTRIBUTE_HEADER_BYTES) {
            int value = at + ATTRIBUTE_HEADER_BYTES;
            int valueBytes = Math.min(at + buffer.getChar(at), end) - value;
            int type = buffer.getChar(at + ATTRIBUTE_TYPE);
            if (type == NFQA_PAYLOAD) {
                offset = value;
                capturedLength = valueBytes;
            } else if (type == NFQA_PACKET_HDR && valueBytes >= Integer.BYTES) {
                id = buffer.getInt(value, BIG_ENDIAN);
                hasId = true;
            } else if (type == NFQA_CAP_LEN && valueBytes >= Integer.BYTES) {
                wireLength = buffer.getInt(value, BIG_ENDIAN);
            }
            at = value + BitUtil.align(valueBytes, ALIGNMENT);
        }
        return hasId;
    }
}
