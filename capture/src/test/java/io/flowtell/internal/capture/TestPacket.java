package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.agrona.concurrent.UnsafeBuffer;

/** A captured frame that owns its bytes, and so equals another with the same content. */
@SuppressWarnings("ArrayRecordComponent")
public record TestPacket(long timestampNs, int linkType, byte[] bytes, int wireLength) {
    public static TestPacket of(int linkType, byte[] bytes) {
        return new TestPacket(START_NS, linkType, bytes, bytes.length);
    }

    public static TestPacket copyOf(Frame frame) {
        byte[] bytes = new byte[frame.capturedLength()];
        frame.buffer().getBytes(frame.offset(), bytes);
        return new TestPacket(frame.timestampNs(), frame.linkType(), bytes, frame.wireLength());
    }

    public TestPacket at(long otherNs) {
        return new TestPacket(otherNs, linkType, bytes, wireLength);
    }

    public TestPacket snap(int snapLength) {
        return new TestPacket(
                timestampNs, linkType, Arrays.copyOf(bytes, Math.min(snapLength, bytes.length)), wireLength);
    }

    /** With these bytes, in hex, written over its own. */
    public TestPacket patch(int offset, String hex) {
        return new TestPacket(
                timestampNs,
                linkType,
                ByteBuffer.wrap(bytes.clone()).put(offset, Headers.hex(hex)).array(),
                wireLength);
    }

    /** Its buffer holds only the captured bytes, so a read past them throws. */
    public Frame frame() {
        return new Frame(new UnsafeBuffer(bytes)).set(linkType, timestampNs, 0, bytes.length, wireLength);
    }

    /** Fails the test if the decoder skips the frame. */
    public Packet decode() {
        PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
        assertThat(decoder.decode(frame())).as("why %s is skipped", this).isNull();
        return decoder.packet();
    }

    /** Null if the decoder takes the frame. */
    public SkipReason skipReason() {
        return new PacketDecoder(DecodeRules.DEFAULT).decode(frame());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof TestPacket packet && toString().equals(packet.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        return timestampNs + " link " + linkType + " length " + wireLength + " "
                + HexFormat.of().formatHex(bytes);
    }
}
