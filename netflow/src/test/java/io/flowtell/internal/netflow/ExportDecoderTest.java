package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.ExportCounter.EMPTY_RECORDS;
import static io.flowtell.internal.capture.ExportCounter.GUESSED_PACKETS;
import static io.flowtell.internal.capture.ExportCounter.LOST_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.LOST_RECORDS;
import static io.flowtell.internal.capture.ExportCounter.MALFORMED_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.NOT_EXPORT;
import static io.flowtell.internal.capture.ExportCounter.NO_ADDRESSES;
import static io.flowtell.internal.capture.ExportCounter.NO_COUNTERS;
import static io.flowtell.internal.capture.ExportCounter.REFUSED_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.REFUSED_DEFINITIONS;
import static io.flowtell.internal.capture.ExportCounter.TEMPLATES;
import static io.flowtell.internal.capture.ExportCounter.UNDECODED_SETS;
import static io.flowtell.internal.capture.ExportCounter.UNKNOWN_SAMPLING;
import static io.flowtell.internal.netflow.Messages.data;
import static io.flowtell.internal.netflow.Messages.described;
import static io.flowtell.internal.netflow.Messages.enterprise;
import static io.flowtell.internal.netflow.Messages.field;
import static io.flowtell.internal.netflow.Messages.flow;
import static io.flowtell.internal.netflow.Messages.message;
import static io.flowtell.internal.netflow.Messages.number;
import static io.flowtell.internal.netflow.Messages.option;
import static io.flowtell.internal.netflow.Messages.optionTemplate;
import static io.flowtell.internal.netflow.Messages.set;
import static io.flowtell.internal.netflow.Messages.template;
import static io.flowtell.internal.netflow.Messages.text;
import static io.flowtell.internal.netflow.Messages.tuple;
import static io.flowtell.internal.netflow.Messages.version5;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.FlowRecord.Role;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.netflow.Collected.Seen;
import io.flowtell.internal.netflow.Messages.Value;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class ExportDecoderTest {
    private static final long MS = 1_000_000;
    private static final long EXPORT_MS = Messages.EXPORT_SECONDS * 1000;

    private final Collected out = new Collected();

    @Test
    void version5HasItsRateInTheHeader() {
        assertThat(out.decode(version5(0, 0x4000 | 10, 1)).records)
                .containsExactly(new Seen(
                        "10.0.0.1:1000",
                        "10.0.0.2:443",
                        6,
                        20,
                        1000,
                        Role.UNKNOWN,
                        0x1B,
                        (EXPORT_MS - 2000) * MS,
                        1000 * MS));
    }

    @Property(seed = "1", tries = 300)
    void aRecordIsReadWhateverTheOrderAndSizeOfItsFields(@ForAll long seed, @ForAll boolean ipfix) {
        Random random = new Random(seed);
        int version = ipfix ? 10 : 9;
        int width = 1 + random.nextInt(8);
        List<List<Value>> records = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        int texts = random.nextInt(4);
        for (int i = 0; i < 3; i++) {
            long bytes = 1 + random.nextLong((1L << Math.min(8 * width, 48)) - 1);
            List<Value> fields =
                    tuple(field(1, width, bytes), field(2, 1, 200 + i), field(999, 13, -1), field(998, 0, 0));
            fields.add(ipfix ? enterprise(9, 1, 4, -1) : field(40_005, 1, 2));
            for (int text = 0; text < texts; text++) {
                fields.add(text(random.nextInt(3) * random.nextInt(300)));
            }
            Collections.shuffle(fields, new Random(seed));
            records.add(fields);
            expected.add("10.0.0.1:1000 10.0.0.2:443 6 " + (200 + i) + " " + bytes);
        }
        byte[] all = Headers.join(records.stream().map(Messages::record).toArray(byte[][]::new));

        Collected read = new Collected()
                .decode(message(
                        version,
                        template(version, 400, records.getFirst()),
                        set(400, all, new byte[random.nextInt(4)])));

        assertThat(read.records).map(Seen::counts).isEqualTo(expected);
        assertThat(read.finish().problems()).isEmpty();
    }

    @Test
    void templatesBelongToAnAddressAndADomain() {
        out.decode(
                message(9, 1, 0, template(9, 256, flow(0))),
                message(9, 2, 0, data(256, flow(1))),
                message(10, 1, 0, data(256, flow(2))));
        out.sender.low = 2;
        out.decode(message(9, 1, 0, data(256, flow(3))));
        out.sender.set(0, 1, 50_001);
        out.decode(message(9, 1, 0, data(256, flow(4))));

        assertThat(out.bytes()).containsExactly(4L);
        assertThat(out.finish().problems()).isEqualTo(Map.of(UNDECODED_SETS, 3L));
    }

    @Test
    void twoProcessesOnOneHostKeepTheirOwnTemplates() {
        out.decode(message(10, template(10, 256, flow(0))));
        out.sender.port++;
        out.decode(message(10, described(10, flow(1, field(999, 3, 0)))));
        out.sender.port--;
        assertThat(out.decode(message(10, data(256, flow(2)))).bytes()).containsExactly(1L, 2L);
    }

    @Test
    void aTemplateIsReplacedOrWithdrawn() {
        List<Value> other = flow(2, field(999, 3, 0));
        out.decode(message(10, described(10, flow(1)), described(10, other), described(10, other)));
        assertThat(out.count(TEMPLATES)).isEqualTo(2);

        out.decode(message(10, set(2, number(4, 256 << 16)), data(256, flow(3))));
        assertThat(out.bytes()).containsExactly(1L, 2L, 2L);
        out.decode(
                message(10, template(10, 256, flow(0))), message(10, set(2, number(4, 2 << 16)), data(256, flow(4))));
        assertThat(out.bytes()).containsExactly(1L, 2L, 2L, 3L);
        assertThat(out.finish().problems()).isEqualTo(Map.of(UNDECODED_SETS, 1L));
    }

    @Test
    void earlyDataWaitsForItsTemplateAndItsRate() {
        List<Value> rate = List.of(field(1, 4, 0), field(34, 4, 10));
        out.decode(message(9, data(256, flow(7)), data(300, rate)));
        out.decode(message(9, 0, 1, template(9, 256, flow(0)), optionTemplate(9, 300, rate)));

        assertThat(out.bytes()).containsExactly(70L);
        assertThat(out.finish().problems()).isEmpty();
    }

    @Property(seed = "2", tries = 6)
    void theNewestEarlySetsAreKeptWholeAndTheRestCounted(@ForAll @IntRange(min = 1, max = 3000) int mostText) {
        Random random = new Random(mostText);
        Collected read = new Collected();
        int sets = HeldSets.MAX_SETS + 500;
        for (int i = 1; i <= sets; i++) {
            read.decode(message(10, data(256, flow(i, text(random.nextInt(mostText))))));
        }
        read.decode(message(10, template(10, 256, flow(0, text(0)))));

        long dropped = read.finish().count(UNDECODED_SETS);
        assertThat(dropped).isBetween(500L, sets - 2000L);
        assertThat(read.bytes())
                .isEqualTo(LongStream.rangeClosed(dropped + 1, sets).boxed().toList());
    }

    @Test
    void earlyDataIsGivenUpInTime() {
        out.decode(message(9, data(256, flow(7)))).decoder.advance(out.nowNs + HeldSets.MAX_WAIT_NS);
        assertThat(out.problems()).isEqualTo(Map.of(UNDECODED_SETS, 1L));
    }

    @Test
    void ratesComeFromTheRecordItsSamplerItsInterfaceOrItsExporter() {
        out.decode(message(9, described(9, flow(1, field(48, 1, 7)))));
        assertThat(out.problems()).isEqualTo(Map.of(UNKNOWN_SAMPLING, 1L));
        out.decode(message(
                9,
                option(9, field(1, 4, 99), field(48, 2, 7), field(50, 4, 100)),
                described(9, flow(1)),
                option(9, field(1, 4, 99), field(34, 4, 10)),
                option(9, field(2, 4, 3), field(34, 4, 30)),
                described(9, flow(1, field(48, 1, 7))),
                described(9, flow(1, field(48, 1, 8))),
                described(9, flow(1, field(10, 2, 3))),
                described(9, flow(1, field(48, 1, 7), field(34, 4, 5)))));
        assertThat(out.bytes()).containsExactly(1L, 100L, 100L, 10L, 30L, 5L);
        assertThat(out.records.getLast().packets()).isEqualTo(10);
    }

    @Test
    void eachSamplingSchemeGivesItsRate() {
        Value selector = field(302, 4, 1);
        byte[] sampled = described(10, flow(100, selector));
        out.decode(message(
                10,
                option(10, selector, field(305, 4, 2), field(306, 4, 5)),
                sampled,
                option(10, selector, field(307, 4, 1), field(308, 4, 3)),
                sampled,
                option(10, selector, field(309, 4, 2), field(310, 4, 10)),
                sampled,
                option(10, selector, field(311, 8, Double.doubleToLongBits(0.125))),
                sampled,
                option(10, selector, field(311, 4, Float.floatToIntBits(0.5f))),
                sampled,
                option(10, selector, field(305, 4, 0), field(306, 4, 9)),
                sampled));
        assertThat(out.bytes()).containsExactly(350L, 400L, 500L, 800L, 200L, 200L);
    }

    @Test
    void everyKindOfTimeGivesTheSameSpan() {
        long startMs = EXPORT_MS - 8000;
        long ntp = (startMs / 1000 + 2_208_988_800L) << 32;
        // The start lies before the wrap of an uptime that is now 5 s.
        out.decode(message(9, described(9, flow(1, field(22, 4, -3000), field(21, 4, 2000)))));
        for (List<Value> fields : List.of(
                flow(1, field(150, 4, startMs / 1000), field(151, 4, startMs / 1000 + 5)),
                flow(1, field(152, 8, startMs), field(153, 8, startMs + 5000)),
                flow(1, field(154, 8, ntp), field(155, 8, ntp + (5L << 32))),
                flow(1, field(156, 8, ntp), field(157, 8, ntp + (5L << 32))),
                flow(1, field(158, 4, 8_000_000), field(159, 4, 3_000_000)),
                flow(1, field(152, 8, startMs), field(161, 4, 5000)),
                flow(1, field(153, 8, startMs + 5000), field(162, 4, 5_000_000)),
                flow(1, field(152, 8, startMs), field(323, 8, startMs + 5000)),
                flow(1, field(160, 8, startMs - 40 - (1L << 32)), field(22, 4, 40), field(21, 4, 5040)))) {
            out.decode(message(10, described(10, fields)));
        }
        out.decode(message(
                10,
                option(10, field(143, 4, 1), field(160, 8, startMs - 70)),
                described(10, flow(1, field(22, 4, 70), field(21, 4, 5070)))));

        assertThat(out.records).hasSize(11).allSatisfy(seen -> {
            assertThat(seen.startNs()).isEqualTo(startMs * MS);
            assertThat(seen.durationNs()).isEqualTo(5000 * MS);
        });
    }

    @Test
    void withoutABootTimeUptimesKeepTheirOrder() {
        out.decode(message(
                10,
                described(10, flow(1, field(22, 4, 900), field(21, 4, 1000))),
                described(10, flow(1, field(22, 4, 910), field(21, 4, 920)))));
        assertThat(out.records).map(Seen::startNs).containsExactly((EXPORT_MS - 100) * MS, (EXPORT_MS - 90) * MS);
    }

    @Test
    void aBiflowIsTwoRecordsWithRoles() {
        Value packets = enterprise(Messages.REVERSE, 2, 4, 3);
        Value bytes = enterprise(Messages.REVERSE, 1, 4, 900);
        Value[] firewall = {field(231, 4, 100), field(232, 4, 900), field(298, 4, 2), field(299, 4, 3), field(239, 1, 2)
        };
        out.decode(message(
                10,
                described(10, flow(100, packets, bytes, field(239, 1, 1))),
                described(10, flow(100, packets, bytes, field(239, 1, 2))),
                described(10, flow(100, packets, bytes)),
                described(10, tuple(firewall))));
        out.decode(message(9, described(9, tuple(Arrays.copyOf(firewall, 4)))));

        assertThat(out.records)
                .map(seen -> seen.source() + " " + seen.packets() + " " + seen.bytes() + " " + seen.role())
                .containsExactly(
                        "10.0.0.1:1000 2 100 CLIENT", "10.0.0.2:443 3 900 SERVER",
                        "10.0.0.1:1000 2 100 SERVER", "10.0.0.2:443 3 900 CLIENT",
                        "10.0.0.1:1000 2 100 UNKNOWN", "10.0.0.2:443 3 900 UNKNOWN",
                        "10.0.0.2:443 2 100 CLIENT", "10.0.0.1:1000 3 900 SERVER",
                        "10.0.0.1:1000 2 100 CLIENT", "10.0.0.2:443 3 900 SERVER");
    }

    @Test
    void icmpHasNoPorts() {
        assertThat(out.decode(message(9, described(9, flow(84, field(4, 1, 1))))).records)
                .map(Seen::counts)
                .containsExactly("10.0.0.1:0 10.0.0.2:0 1 2 84");
    }

    @Test
    void whatCannotBeUsedIsCountedByName() {
        byte[] sound = message(10, described(10, flow(1)));
        out.decode(
                message(
                        9,
                        described(9, List.of(field(1, 4, 5), field(2, 4, 1))),
                        described(9, tuple()),
                        described(9, flow(0)),
                        described(9, tuple(field(1, 4, 3001)))),
                Arrays.copyOf(sound, sound.length - 1),
                Arrays.copyOf(version5(0, 0, 2), 100),
                message(10, template(10, 256, List.of(field(1, 0, 0)))),
                new byte[0],
                Headers.hex("0007 0000"));

        assertThat(out.records).map(Seen::packets).containsExactly(3L);
        assertThat(out.problems())
                .isEqualTo(Map.of(
                        NO_ADDRESSES,
                        1L,
                        NO_COUNTERS,
                        1L,
                        EMPTY_RECORDS,
                        1L,
                        GUESSED_PACKETS,
                        1L,
                        MALFORMED_DATAGRAMS,
                        3L,
                        NOT_EXPORT,
                        2L));
    }

    @Test
    void exportersAndTemplatesHaveLimitsAndSilentOnesMakeRoom() {
        for (int id = 0; id <= Definitions.MAX_PER_EXPORTER; id++) {
            out.decode(message(10, template(10, 256 + id, flow(0))));
        }
        for (int domain = 1; domain <= Exporters.MAX; domain++) {
            out.decode(message(10, domain, 0));
        }
        assertThat(out.problems()).isEqualTo(Map.of(REFUSED_DEFINITIONS, 1L, REFUSED_DATAGRAMS, 1L));

        out.nowNs += Exporters.SILENCE_NS;
        assertThat(out.decode(version5(0, 0, 1)).records).hasSize(1);
    }

    @Test
    void eachVersionCountsItsOwnLosses() {
        byte[] one = described(10, flow(1));
        out.decode(
                version5(0, 0, 3),
                version5(10, 0, 1),
                message(9, 0, 5),
                message(9, 0, 8),
                message(10, 0, 0, one),
                message(10, 0, 101, one));
        assertThat(out.problems()).isEmpty();
        out.decoder.advance(out.nowNs + Sequence.PATIENCE_NS);
        assertThat(out.problems()).isEqualTo(Map.of(LOST_RECORDS, 107L, LOST_DATAGRAMS, 2L));
    }

    @Test
    void decodingAllocatesNothing() {
        long[] records = {0};
        ExportDecoder decoder = new ExportDecoder(new PacketHandler() {
            @Override
            public void onFrame(Frame frame) {}

            @Override
            public void onFlowRecord(FlowRecord flow) {
                records[0]++;
            }
        });
        UnsafeBuffer bytes = new UnsafeBuffer(Headers.join(
                version5(0, 0, 1),
                message(
                        10,
                        option(10, field(302, 4, 1), field(34, 4, 2)),
                        described(10, flow(1, text(3))),
                        data(999, flow(1)))));
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        decoder.decode(out.sender, bytes, 0, bytes.capacity(), 0);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 20_000; i++) {
            decoder.decode(out.sender, bytes, 0, bytes.capacity(), 0);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(20_000);
        assertThat(records[0]).isEqualTo(40_002);
    }
}
