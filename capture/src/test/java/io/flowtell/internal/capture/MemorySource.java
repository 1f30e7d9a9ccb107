package io.flowtell.internal.capture;

import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/** Plays packets from memory, all in one buffer and without allocating. */
public final class MemorySource implements PacketSource {
    private final List<TestPacket> packets;
    private final Frame frame;
    private int next;
    private int offset;

    public MemorySource(List<TestPacket> packets) {
        this.packets = List.copyOf(packets);
        frame = new Frame(new UnsafeBuffer(
                Headers.join(packets.stream().map(TestPacket::bytes).toArray(byte[][]::new))));
    }

    @Override
    public int poll(PacketHandler handler) {
        if (next == packets.size()) {
            return END;
        }
        TestPacket packet = packets.get(next++);
        int length = packet.bytes().length;
        handler.onFrame(frame.set(packet.linkType(), packet.timestampNs(), offset, length, packet.wireLength()));
        offset += length;
        return 1;
    }

    @Override
    public void close() {}
}
