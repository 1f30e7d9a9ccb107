package io.flowtell.benchmarks;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PacketDecoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.agrona.concurrent.UnsafeBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Time a packet to decode real headers, drawn at random so that the processor cannot foresee their kind. */
@State(Scope.Thread)
public class DecodeBenchmark extends Suite {
    private static final int PACKETS = 1 << 16;
    private static final int SNAP_LENGTH = 128;

    /** A capture or a folder. */
    @Param("testdata")
    public String captures;

    private final PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
    private final UnsafeBuffer frames = new UnsafeBuffer(ByteBuffer.allocateDirect(PACKETS * SNAP_LENGTH));
    private final Frame frame = new Frame(frames);
    private final int[] capturedLengths = new int[PACKETS];
    private final int[] wireLengths = new int[PACKETS];

    public DecodeBenchmark() {}

    @Setup
    public void drawPackets() throws IOException {
        List<RecordedPacket> packets = RecordedCaptures.read(Path.of(captures)).stream()
                .flatMap(List::stream)
                .toList();
        Random random = new Random(1);
        for (int i = 0; i < PACKETS; i++) {
            RecordedPacket packet = packets.get(random.nextInt(packets.size()));
            ByteBuffer whole = ByteBuffer.allocate(packet.capturedLength());
            packet.copyTo(whole, i);
            capturedLengths[i] = Math.min(packet.capturedLength(), SNAP_LENGTH);
            wireLengths[i] = packet.wireLength;
            frames.putBytes(i * SNAP_LENGTH, whole.array(), 0, capturedLengths[i]);
        }
    }

    @Benchmark
    @OperationsPerInvocation(PACKETS)
    public void decode(Blackhole blackhole) {
        for (int i = 0; i < PACKETS; i++) {
            frame.set(LinkType.ETHERNET, 0, i * SNAP_LENGTH, capturedLengths[i], wireLengths[i]);
            blackhole.consume(decoder.decode(frame));
            blackhole.consume(decoder.packet().payloadLength());
        }
    }
}
