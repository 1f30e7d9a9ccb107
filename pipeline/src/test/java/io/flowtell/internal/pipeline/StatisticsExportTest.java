package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.Conversation.Side.CLIENT;
import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.pipeline.StatisticsExport.Layout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigInteger;
import java.net.InetAddress;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatisticsExportTest {
    /** A row of TCP or UDP, with the packets of its tuple from its start to the next row's. */
    private record Row(Map<String, String> cells, String client, List<SeenPacket> packets) {}

    @Property(seed = "1", tries = 6)
    void agreesWithTheReferenceWhateverTheWorkersAndBatches(
            @ForAll long seed,
            @ForAll @IntRange(max = 3) int workers,
            @ForAll @IntRange(min = 1, max = 300) int batchSize,
            @ForAll Layout layout)
            throws IOException {
        List<TestPacket> packets = Traffic.random(seed, 150);
        PipelineSettings settings = Runs.SMALL.withWorkers(workers).withBatchSize(batchSize);
        assertAgreement(layout, rows(export(layout, settings, new MemorySource(packets)), seen(packets)));
    }

    @Test
    void countsEveryFlagAndPacketsOutOfOrder() throws IOException {
        Conversation talk = Conversation.tcp()
                .handshake()
                .flags(CLIENT, 0x20)
                .flags(SERVER, 0x60)
                .flags(SERVER, 0xE8);
        List<TestPacket> packets =
                talk.after(Duration.ofMillis(-2)).data(5, 5, 5, 5, 5, -1).packets();
        assertAgreement(Layout.CIC, rows(export(Layout.CIC, Runs.SMALL, new MemorySource(packets)), seen(packets)));
    }

    @Test
    void agreesWithTsharkOnTheSample() throws IOException {
        assertAgreementWithTshark(TestData.testdata("sample.pcap"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "formats/encapsulation/wikipedia.pcap",
                "iot/train/D-LinkCam/D-LinkCam-Setup-A-1-STA.pcap",
                "iot/train/Aria/Aria-Setup-A-1-STA.pcap"
            })
    void agreesWithTsharkOnPublicCaptures(String name) throws IOException {
        assertAgreementWithTshark(TestData.publicData(name));
    }

    @Property(seed = "1", tries = 3)
    void flowRecordsGiveWhatPacketsGive(@ForAll long seed) throws IOException {
        List<TestPacket> packets = Traffic.random(seed, 150);
        assertSameFromRecords(rows(export(Layout.NETFLOW, Runs.SMALL, new MemorySource(packets)), seen(packets)));
    }

    /** The bound is under a byte a flow, where the smallest object takes sixteen. */
    @Test
    void nothingIsAllocatedPerPacketOrFlow(@TempDir Path folder) throws IOException {
        List<TestPacket> packets = Traffic.random(1, 3000);
        ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (FileChannel channel =
                        FileChannel.open(folder.resolve("out"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                StatisticsExport export =
                        new StatisticsExport(Layout.CIC, Runs.SMALL, DecodeRules.DEFAULT, _ -> "web", channel)) {
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 4; round++) {
                PacketSource source = new MemorySource(packets);
                long before = memory.getCurrentThreadAllocatedBytes();
                export.write(source);
                least = Math.min(least, memory.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(least).isLessThan(3000);
        }
    }

    private static void assertAgreementWithTshark(Path capture) throws IOException {
        List<SeenPacket> packets = SeenPacket.byTshark(capture);
        for (Layout layout : Layout.values()) {
            try (CaptureFiles files = new CaptureFiles(_ -> {})) {
                files.open(CaptureInput.expand(List.of(capture)));
                List<Row> rows = rows(export(layout, Runs.SMALL, files), packets);
                assertAgreement(layout, rows);
                if (layout == Layout.NETFLOW) {
                    assertSameFromRecords(rows);
                }
            }
        }
    }

    private static void assertAgreement(Layout layout, List<Row> rows) {
        assertThat(rows).isNotEmpty();
        for (Row row : rows) {
            assertThat(row.packets.getLast().micros() - row.packets.getFirst().micros())
                    .isLessThan(120_002_000);
            Map<String, Double> expected = new ReferenceStatistics(row.packets, row.client).values;
            for (Statistic statistic : layout.statistics) {
                double value = Objects.requireNonNull(expected.get(statistic.column()), statistic.column());
                assertThat(Double.parseDouble(Objects.requireNonNull(row.cells.get(statistic.column()))))
                        .as("%s of %s", statistic, row.cells)
                        .isCloseTo(value, within(1e-9 * (1 + value)));
            }
        }
    }

    /** Plays a router with stamps in milliseconds, which sends either direction first and names no role. */
    private static void assertSameFromRecords(List<Row> rows) throws IOException {
        Random random = new Random(1);
        List<FlowRecord> records = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            List<List<SeenPacket>> directions = new ArrayList<>(rows.get(i).packets.stream()
                    .collect(Collectors.groupingBy(SeenPacket::sender))
                    .values());
            Collections.shuffle(directions, random);
            for (List<SeenPacket> direction : directions) {
                records.add(record(direction, Conversation.START_NS + i * 61_000_000_000L));
            }
        }
        List<Map<String, String>> fromRecords = export(
                Layout.NETFLOW,
                Runs.SMALL.withWorkers(2),
                LiveRuns.source(handler -> records.forEach(handler::onFlowRecord)));
        assertThat(fromRecords.stream().map(StatisticsExportTest::untimed))
                .containsExactlyInAnyOrderElementsOf(
                        rows.stream().map(row -> untimed(row.cells)).toList());
    }

    private static String untimed(Map<String, String> cells) {
        return cells.values().stream().skip(1).collect(Collectors.joining(","));
    }

    private static FlowRecord record(List<SeenPacket> direction, long arrivalNs) {
        SeenPacket first = direction.getFirst();
        FlowRecord record = new FlowRecord();
        BigInteger source =
                new BigInteger(1, InetAddress.ofLiteral(first.source()).getAddress());
        BigInteger destination =
                new BigInteger(1, InetAddress.ofLiteral(first.destination()).getAddress());
        record.arrivalNs = arrivalNs;
        record.ipv6 = first.source().contains(":");
        record.sourceHigh = source.shiftRight(Long.SIZE).longValue();
        record.sourceLow = source.longValue();
        record.destinationHigh = destination.shiftRight(Long.SIZE).longValue();
        record.destinationLow = destination.longValue();
        record.protocol = first.protocol();
        record.sourcePort = first.sourcePort();
        record.destinationPort = first.destinationPort();
        record.startNs = first.micros() / 1000 * 1_000_000;
        record.durationNs = direction.getLast().micros() / 1000 * 1_000_000 - record.startNs;
        for (SeenPacket packet : direction) {
            record.packets++;
            record.bytes += packet.ipLength();
            record.tcpFlags |= packet.flags();
        }
        return record;
    }

    private static List<SeenPacket> seen(List<TestPacket> packets) {
        return packets.stream().map(SeenPacket::of).toList();
    }

    private static List<Row> rows(List<Map<String, String>> table, List<SeenPacket> packets) {
        Map<String, TreeMap<Long, Row>> byTuple = new HashMap<>();
        for (Map<String, String> cells : table) {
            List<String> values = List.copyOf(cells.values());
            if (List.of("6", "17").contains(values.get(5))) {
                Instant start = Instant.parse(values.get(cells.containsKey("ts") ? 0 : 6));
                String client = SeenPacket.endpoint(values.get(1), values.get(2));
                String tuple =
                        SeenPacket.tuple(client, SeenPacket.endpoint(values.get(3), values.get(4)), values.get(5));
                assertThat(byTuple.computeIfAbsent(tuple, _ -> new TreeMap<>())
                                .put(
                                        ChronoUnit.MICROS.between(Instant.EPOCH, start),
                                        new Row(cells, client, new ArrayList<>())))
                        .isNull();
            }
        }
        for (SeenPacket packet : packets) {
            List<SeenPacket> earlier = Objects.requireNonNull(byTuple.get(packet.tuple()))
                    .floorEntry(packet.micros())
                    .getValue()
                    .packets;
            earlier.add(packet.at(Math.max(
                    packet.micros(), earlier.isEmpty() ? 0 : earlier.getLast().micros())));
        }
        return byTuple.values().stream().flatMap(rows -> rows.values().stream()).toList();
    }

    private static List<Map<String, String>> export(Layout layout, PipelineSettings settings, PacketSource source)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (StatisticsExport export =
                new StatisticsExport(layout, settings, DecodeRules.DEFAULT, null, Channels.newChannel(bytes))) {
            export.write(source);
        }
        List<String[]> lines =
                bytes.toString(UTF_8).lines().map(line -> line.split(",", -1)).toList();
        List<Map<String, String>> table = new ArrayList<>();
        for (String[] line : lines.subList(1, lines.size())) {
            assertThat(line).hasSameSizeAs(lines.getFirst());
            table.add(new LinkedHashMap<>());
            for (int column = 0; column < line.length; column++) {
                table.getLast().put(lines.getFirst()[column], line[column]);
            }
        }
        return table;
    }
}
