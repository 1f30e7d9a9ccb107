package io.flowtell.internal.ringbuffer;

import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.Mutator;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.SkipReason;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/**
 * Fuzzes the decoders and the file readers. Frames lie in buffers of their exact size, so a read past one throws. For a
 * long run, multiply the inputs with {@code -Dflowtell.fuzz=900}, and vary them with {@code -Dflowtell.fuzz.seed=N}.
 */
class DamagedInputTest {
    private static final int SCALE = Integer.getInteger("flowtell.fuzz", 1);
    private static final long SEED = Long.getLong("flowtell.fuzz.seed", 0);

    /** For one file; it leaves room for the classes that the first ones load. */
    private static final long MAX_ALLOCATED_BYTES = 8 << 20;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private long packetsInRecords;

    @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aDamagedFrameIsDecodedWithinItsBytesOrCountedAsSkipped(
            @ForAll long seed, @ForAll boolean keepTunnels, @ForAll boolean separateSegments) throws IOException {
        Mutator mutator = new Mutator(seed + SEED);
        List<TestPacket> originals = new ArrayList<>(Mutator.FRAMES);
        originals.addAll(Captures.read(testdata("formats/ethernet.pcap"), testdata("formats/cooked2.pcap")));
        DecodeRules rules = new DecodeRules(keepTunnels, separateSegments);
        PacketDecoder decoder = new PacketDecoder(rules);
        packetsInRecords = 0;
        try (MemoryBudget budget = new MemoryBudget(1 << 20)) {
            BlockRing ring = new BlockRing(budget, 2, true);
            Dispatcher dispatcher = new Dispatcher(
                    Router.waiting(List.of(ring), () -> ring.poll((block, caughtUp) -> count(block))),
                    rules,
                    new FlowHash(1),
                    true);
            for (long i = 0; i < 20_000L * SCALE; i++) {
                TestPacket damaged = mutator.frame(mutator.pick(originals));
                decode(decoder, damaged);
                dispatcher.onFrame(damaged.frame());
            }
            dispatcher.finish();

            long skipped = Stream.of(SkipReason.values())
                    .mapToLong(dispatcher.counts()::skipped)
                    .sum();
            assertThat(skipped).isPositive();
            assertThat(packetsInRecords).isPositive().isEqualTo(20_000L * SCALE - skipped);
        }
    }

    @Property(seed = "1", tries = 20, shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void aDamagedFileIsReadOrRefusedInLittleMemory(@ForAll long seed) throws IOException {
        Mutator mutator = new Mutator(seed + SEED);
        List<byte[]> originals = files(mutator);
        PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
        Path file = Files.createTempFile("flowtell-damaged", "");
        int refused = 0;
        try (CaptureFiles reader = new CaptureFiles(warning -> {})) {
            for (int i = 0; i < 200 * SCALE; i++) {
                byte[] bytes = mutator.bytes(mutator.pick(originals), mutator.pick(List.of(100, 400, 40_000)));
                overwrite(file, bytes);
                List<TestPacket> packets = new ArrayList<>();
                long before = THREADS.getCurrentThreadAllocatedBytes();
                try {
                    reader.open(List.of(new CaptureInput(file, true)));
                    for (int polls = 0;
                            reader.poll(frame -> packets.add(TestPacket.copyOf(frame))) != PacketSource.END;
                            polls++) {
                        assertThat(polls).isLessThan(bytes.length);
                    }
                } catch (CaptureException e) {
                    refused++;
                }
                assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(MAX_ALLOCATED_BYTES);
                assertThat(packets.stream()
                                .mapToInt(packet -> packet.bytes().length)
                                .sum())
                        .isLessThanOrEqualTo(bytes.length);
                packets.forEach(packet -> decode(decoder, packet));
            }
        } finally {
            Files.delete(file);
        }
        assertThat(refused).isStrictlyBetween(0, 200 * SCALE);
    }

    /** Truncating to nothing first would make some file systems flush each input to disk. */
    private static void overwrite(Path file, byte[] bytes) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(file.toFile(), "rw")) {
            out.write(bytes);
            out.setLength(bytes.length);
        }
    }

    private static List<byte[]> files(Mutator mutator) throws IOException {
        List<TestPacket> some =
                Stream.generate(() -> mutator.pick(Mutator.FRAMES)).limit(6).toList();
        return List.of(
                Files.readAllBytes(testdata("formats/ethernet.pcapng")),
                Files.readAllBytes(testdata("formats/cooked.pcap")),
                Captures.pcap(some),
                Captures.pcap(some, BIG_ENDIAN, true),
                Captures.pcapng(some, LITTLE_ENDIAN),
                Headers.join(Captures.pcapng(some, BIG_ENDIAN), Captures.pcapng(some, LITTLE_ENDIAN)));
    }

    private static void decode(PacketDecoder decoder, TestPacket damaged) {
        try {
            if (damaged.timestampNs() < 0 || damaged.timestampNs() > Frame.MAX_TIMESTAMP_NS) {
                throw new IllegalStateException("the time is out of range");
            }
            if (decoder.decode(damaged.frame()) == null && !liesWithin(decoder.packet(), damaged.bytes().length)) {
                throw new IllegalStateException("an offset or a length is out of range");
            }
        } catch (RuntimeException e) {
            throw new AssertionError(damaged.toString(), e);
        }
    }

    private static boolean liesWithin(Packet packet, int captured) {
        return packet.ipOffset() >= 0
                && packet.ipHeaderLength() >= 20
                && packet.ipHeaderLength() <= 60
                && packet.ipOffset() + packet.ipHeaderLength() <= Math.min(captured, packet.transportOffset())
                && packet.transportOffset() <= packet.ipOffset() + packet.ipLength()
                && packet.transportCaptured() >= 0
                && packet.transportCaptured() <= Math.clamp(captured - packet.transportOffset(), 0, 60)
                && packet.payloadLength() >= 0
                && (packet.payloadLength() <= packet.ipLength() || packet.isFragment())
                && packet.optionsLength() >= 0;
    }

    private void count(HeaderBlock block) {
        for (int i = 0; i < block.count(); i++) {
            packetsInRecords += HeaderRecord.count(block.record(i));
        }
    }
}
