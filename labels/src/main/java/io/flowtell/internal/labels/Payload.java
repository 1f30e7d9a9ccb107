package io.flowtell.internal.labels;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** A movable view of what a TCP or UDP packet carries. */
final class Payload {
    private DirectBuffer buffer = new UnsafeBuffer(new byte[0]);
    private int offset;
    private int captured;
    private boolean cut;

    void wrap(Frame frame, Packet packet) {
        int frameEnd = frame.offset() + frame.capturedLength();
        int ipEnd = packet.ipOffset() + packet.ipLength();
        buffer = frame.buffer();
        offset = packet.transportOffset() + packet.transportCaptured();
        captured = Math.clamp(Math.min(frameEnd, ipEnd) - offset, 0, packet.payloadLength());
        cut = frameEnd < ipEnd && captured < packet.payloadLength();
    }

    int captured() {
        return captured;
    }

    /** Whether the snap length took some of it. */
    boolean isCut() {
        return cut;
    }

    int u8(int index) {
        return buffer.getByte(offset + index) & 0xFF;
    }

    int i32(int index) {
        return buffer.getInt(offset + index, ByteOrder.BIG_ENDIAN);
    }

    byte[] copy() {
        byte[] bytes = new byte[captured];
        buffer.getBytes(offset, bytes);
        return bytes;
    }
}
