package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.ExportCounter.MALFORMED_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.NOT_EXPORT;
import static io.flowtell.internal.netflow.Messages.data;
import static io.flowtell.internal.netflow.Messages.described;
import static io.flowtell.internal.netflow.Messages.enterprise;
import static io.flowtell.internal.netflow.Messages.field;
import static io.flowtell.internal.netflow.Messages.flow;
import static io.flowtell.internal.netflow.Messages.frame;
import static io.flowtell.internal.netflow.Messages.ip;
import static io.flowtell.internal.netflow.Messages.message;
import static io.flowtell.internal.netflow.Messages.number;
import static io.flowtell.internal.netflow.Messages.option;
import static io.flowtell.internal.netflow.Messages.set;
import static io.flowtell.internal.netflow.Messages.text;
import static io.flowtell.internal.netflow.Messages.version5;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.Mutator;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.netflow.Collected.Seen;
import io.flowtell.internal.netflow.Messages.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Fuzzes the decoder and reassembly. {@code -Dflowtell.fuzz=SECONDS} goes on for that long, and {@code -Dflowtell.fuzz.seed=N} varies it. */
class DamagedExportTest {
    private static final int QUICK_ROUNDS = 40;
    private static final int DATAGRAMS = 1000;

    @Test
    void damageIsCountedAndWhatComesOutIsWithinBounds() throws IOException {
        long endNs = System.nanoTime() + Long.getLong("flowtell.fuzz", 0) * FlowTimes.SECOND;
        List<byte[]> originals = originals();
        for (long round = 0; round < QUICK_ROUNDS || System.nanoTime() < endNs; round++) {
            long seed = (Long.getLong("flowtell.fuzz.seed", 0) << 32) + round;
            Mutator mutator = new Mutator(seed);
            Collected out = new Collected();
            List<TestPacket> frames = new ArrayList<>();
            for (int i = 0; i < DATAGRAMS; i++) {
                byte[] original = mutator.pick(originals);
                out.sender.port = i % 11;
                out.nowNs += FlowTimes.SECOND;
                out.decode(mutator.bytes(original, original.length));
                if (i % 10 == 0) {
                    Headers.fragments(ip(original), i % 7, 64).forEach(part -> frames.add(mutator.frame(frame(part))));
                }
            }
            assertThat(out.finish().count(ExportCounter.DATAGRAMS) + out.count(NOT_EXPORT))
                    .isEqualTo(DATAGRAMS);
            assertThat(out.count(MALFORMED_DATAGRAMS)).isPositive();
            out.drain(new CapturedExport(new MemorySource(frames)));
            assertThat(out.records).as("seed %d", seed).isNotEmpty().allMatch(DamagedExportTest::isWithinBounds);
        }
    }

    private static boolean isWithinBounds(Seen seen) {
        return seen.packets() > 0
                && seen.bytes() > 0
                && Math.max(seen.packets(), seen.bytes()) <= RecordReader.MAX_COUNT
                && seen.startNs() >= 0
                && seen.durationNs() >= 0
                && seen.durationNs() <= Frame.MAX_TIMESTAMP_NS - seen.startNs();
    }

    private static List<byte[]> originals() {
        List<byte[]> all = new ArrayList<>(List.of(
                version5(0, 3, 2), message(10, set(2, number(4, 256 << 16), number(4, 2 << 16)))));
        for (int version = 9; version <= 10; version++) {
            all.add(message(
                    version,
                    option(
                            version,
                            field(2, 4, 1),
                            field(302, 4, 1),
                            field(305, 4, 1),
                            field(306, 4, 9),
                            field(160, 8, 1L << 40))));
            for (List<Value> fields : List.of(
                    flow(9, field(22, 4, 1), text(5), field(21, 4, 2), text(255), field(302, 4, 1)),
                    flow(
                            9,
                            field(152, 8, 1L << 40),
                            field(161, 4, 7),
                            enterprise(Messages.REVERSE, 1, 4, 5),
                            field(239, 1, 2)),
                    List.of(
                            field(27, 16, 1),
                            field(28, 16, 2),
                            field(231, 8, 3),
                            field(232, 8, 4),
                            field(154, 8, -5),
                            field(155, 8, -1)))) {
                all.addAll(List.of(message(version, described(version, fields)), message(version, data(256, fields))));
            }
        }
        return all;
    }
}
