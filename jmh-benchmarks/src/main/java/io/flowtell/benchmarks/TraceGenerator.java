package io.flowtell.benchmarks;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PcapWriter;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.agrona.collections.Hashing;

/**
 * Makes a large trace by playing many copies of small captures at once. The same captures and seed give the same bytes.
 *
 * <ul>
 *   <li>The first copies begin at random moments of the first 100 ms. When a copy ends, another begins. Captures take
 *       turns in shuffled rounds, so each is copied equally often. The trace stops at its last packet, in mid-copy.
 *   <li>Each copy scrambles its IP addresses with a key of its own, so copies share no flow, and addresses that are
 *       close in the trace are not close in value. Checksums are not corrected. Ports, sizes, payloads and the order of
 *       a copy's packets stay as they were. Frames that the decoder skips, such as ARP, are left out.
 *   <li>A gap between two packets of a copy is kept, within two bounds. It is at most 100 ms, or most copies would be
 *       silent most of the time. It is at least a random 2 to 6 ms, or a burst would be a run of one flow's packets; the
 *       randomness keeps copies from recurring in a fixed order. So between two packets of one copy lie, on average,
 *       packets of at least one copy in 25.
 * </ul>
 */
final class TraceGenerator {
    static final long DEFAULT_SEED = 1;

    static final long START_MICROS = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.parse("2025-01-01T00:00:00Z"));
    private static final int MAX_GAP_MICROS = 100_000;
    private static final int MIN_GAP_MICROS = 2_000;
    private static final int MIN_GAP_SPREAD_MICROS = 4_000;

    private final List<List<RecordedPacket>> captures;
    private final Random random;
    private final int firstKey;
    private int copiesBegun;

    private TraceGenerator(List<List<RecordedPacket>> captures, long seed) {
        this.captures = new ArrayList<>(captures);
        random = new Random(seed);
        firstKey = random.nextInt();
    }

    static void generate(Trace trace, Path captures, long seed, Path file) throws IOException {
        generate(trace.material(captures), trace.packets, trace.concurrentCopies, seed, file);
    }

    /** The trace appears under its name only once it is whole. */
    static void generate(List<List<RecordedPacket>> captures, int packets, int concurrentCopies, long seed, Path trace)
            throws IOException {
        TraceGenerator generator = new TraceGenerator(captures, seed);
        Path unfinished = trace.resolveSibling(trace.getFileName() + ".part");
        try (FileChannel channel = FileChannel.open(unfinished, CREATE, TRUNCATE_EXISTING, WRITE)) {
            generator.play(
                    packets,
                    concurrentCopies,
                    new PcapWriter(channel, LinkType.ETHERNET, PcapWriter.Resolution.MICROSECONDS));
            // Otherwise the system would write it back during the measurements.
            channel.force(false);
        }
        Files.move(unfinished, trace, StandardCopyOption.ATOMIC_MOVE);
    }

    private void play(int packets, int concurrentCopies, PcapWriter writer) throws IOException {
        PriorityQueue<Copy> playing = new PriorityQueue<>(
                Comparator.<Copy>comparingLong(copy -> copy.dueMicros).thenComparingInt(copy -> copy.addressKey));
        for (int i = 0; i < concurrentCopies; i++) {
            playing.add(beginCopy(START_MICROS + random.nextInt(MAX_GAP_MICROS)));
        }
        for (int i = 0; i < packets; i++) {
            Copy copy = playing.remove();
            RecordedPacket packet = copy.packets.get(copy.next++);
            packet.copyTo(
                    writer.beginRecord(copy.dueMicros * 1000, packet.capturedLength(), packet.wireLength),
                    copy.addressKey);
            if (copy.next < copy.packets.size()) {
                copy.dueMicros += boundedGapMicros(copy.packets.get(copy.next).timestampNs - packet.timestampNs);
                playing.add(copy);
            } else {
                playing.add(beginCopy(copy.dueMicros + boundedGapMicros(0)));
            }
        }
        writer.flush();
    }

    private Copy beginCopy(long startMicros) {
        int turn = copiesBegun % captures.size();
        if (turn == 0) {
            Collections.shuffle(captures, random);
        }
        // The hash is one-to-one, so no key comes twice.
        return new Copy(captures.get(turn), Hashing.hash(firstKey + copiesBegun++), startMicros);
    }

    private long boundedGapMicros(long realGapNs) {
        return Math.clamp(realGapNs / 1000, MIN_GAP_MICROS + random.nextInt(MIN_GAP_SPREAD_MICROS), MAX_GAP_MICROS);
    }

    private static final class Copy {
        final List<RecordedPacket> packets;
        final int addressKey;
        long dueMicros;
        int next;

        Copy(List<RecordedPacket> packets, int addressKey, long dueMicros) {
            this.packets = packets;
            this.addressKey = addressKey;
            this.dueMicros = dueMicros;
        }
    }
}
