package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureReaderTest {
    private static final List<TestPacket> PACKETS =
            Conversation.udp().data(1, -2, 3).packets();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"ethernet.pcapng", "cooked.pcap", "cooked2.pcap"})
    void formatsOfOneRecordingAgree(String name) throws IOException {
        assertThat(untimed(name)).isNotEmpty().containsExactlyInAnyOrderElementsOf(untimed("ethernet.pcap"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsBackFilesLargerThanItsWindowInEitherByteOrder(boolean bigEndian) throws IOException {
        ByteOrder order = bigEndian ? BIG_ENDIAN : LITTLE_ENDIAN;
        List<TestPacket> micros = new ArrayList<>(Traffic.random(1, 2000));
        micros.add(5000, TestPacket.of(LinkType.ETHERNET, new byte[262_144]));
        micros.add(TestPacket.of(LinkType.ETHERNET, new byte[0]).at(4_000_000_000_000_000_000L));
        List<TestPacket> nanos = micros.stream()
                .map(packet -> packet.at(packet.timestampNs() + 789))
                .toList();

        assertThat(read(Captures.pcap(micros, order, false)).packets()).isEqualTo(micros);
        assertThat(read(Captures.pcap(nanos, order, true)).packets()).isEqualTo(nanos);
        assertThat(read(Captures.pcapng(nanos, order)).packets()).isEqualTo(nanos);
    }

    @Test
    void eachSectionHasItsOwnByteOrderAndInterfacesAndOtherBlocksArePassedOver() throws IOException {
        TestPacket raw = TestPacket.of(LinkType.RAW, new byte[21]);
        byte[] file = Headers.join(
                Captures.pcapng(List.of(raw), BIG_ENDIAN),
                Captures.block(BIG_ENDIAN, 0xBAD, new byte[3 << 20]),
                Captures.block(BIG_ENDIAN, 5, new byte[12]),
                Captures.pcapng(PACKETS, LITTLE_ENDIAN));

        assertThat(read(file).packets()).containsExactly(raw, PACKETS.get(0), PACKETS.get(1), PACKETS.get(2));
    }

    @ParameterizedTest
    @CsvSource({
        "6, 0, 1500000, 1500000000",
        "0, 0, 7, 7000000000",
        "3, 100, 1, 100001000000",
        "12, 0, 2500000000000, 2500000000",
        "0x8A, 0, 1740800000512, 1700000000500000000",
        "6, -5, 1000000, 0",
        "6, 0, -1, 4611686018427387904"
    })
    void convertsAnInterfacesTicks(int resolution, long offsetSeconds, long ticks, long expectedNs) {
        assertThat(PcapngInterface.of(1, 0, resolution, offsetSeconds).timestampNs(ticks))
                .isEqualTo(expectedNs);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFileCutInsideItsLastPacketGivesTheOthersAndAWarning(boolean pcapng) throws IOException {
        byte[] whole = file(pcapng, PACKETS);
        for (int length = file(pcapng, PACKETS.subList(0, 2)).length + 1; length < whole.length; length++) {
            Captures.Reading reading = read(Arrays.copyOf(whole, length));

            assertThat(reading.packets()).isEqualTo(PACKETS.subList(0, 2));
            assertThat(reading.drops()).containsExactly(DropReason.CUT_FILE);
            assertThat(reading.warnings()).singleElement().asString().contains("cut short at byte " + length);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "false, 8, claims",
        "true, 4, claims",
        "true, 8, undeclared interface",
        "true, 20, longer than its block"
    })
    void damageIsReportedWhereItIsAfterThePacketsBeforeIt(boolean pcapng, int field, String cause) throws IOException {
        int lastRecord = file(pcapng, PACKETS.subList(0, 2)).length;
        byte[] bytes = ByteBuffer.wrap(file(pcapng, PACKETS))
                .putInt(lastRecord + field, -1)
                .array();
        Captures.Reading reading = new Captures.Reading();

        assertThatThrownBy(() -> reading.read(Files.write(folder.resolve("damaged"), bytes)))
                .isInstanceOf(CaptureException.class)
                .hasMessageContainingAll("damaged at byte " + lastRecord, cause);
        assertThat(reading.packets()).isEqualTo(PACKETS.subList(0, 2));
    }

    @ParameterizedTest
    @CsvSource({"false, 8", "true, 4"})
    void aWrongLengthThatPointsPastTheEndIsDamageAndNoCut(boolean pcapng, int field) {
        int second = file(pcapng, PACKETS.subList(0, 1)).length;
        byte[] bytes = ByteBuffer.wrap(file(pcapng, PACKETS))
                .order(LITTLE_ENDIAN)
                .putInt(second + field, 4000)
                .array();

        assertThatThrownBy(() -> read(bytes)).hasMessageContainingAll("damaged at byte " + second, "4000 bytes");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aTailOfZerosIsDamageAndNoPackets(boolean pcapng) {
        byte[] whole = file(pcapng, PACKETS);

        assertThatThrownBy(() -> read(Arrays.copyOf(whole, 4096)))
                .hasMessageContaining("damaged at byte " + whole.length);
    }

    @Test
    void pcapFilesJoinedWithCatKeepTheirOwnByteOrderResolutionAndLink() throws IOException {
        TestPacket raw = TestPacket.of(LinkType.RAW, new byte[21]).at(Conversation.START_NS + 789);
        byte[] empty = Captures.pcap(List.of());
        byte[] joined =
                Headers.join(Captures.pcap(List.of(raw), BIG_ENDIAN, true), empty, Captures.pcap(PACKETS), empty);

        Captures.Reading reading = read(joined);

        assertThat(reading.packets()).containsExactly(raw, PACKETS.get(0), PACKETS.get(1), PACKETS.get(2));
        assertThat(reading.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAndCountsBytesBeyondFourGigabytes(boolean pcapng) throws IOException {
        TestPacket large = TestPacket.of(LinkType.ETHERNET, new byte[200_000]);
        byte[] start = file(pcapng, List.of(large));
        byte[] two = file(pcapng, List.of(large, large));
        byte[] record = Arrays.copyOfRange(two, start.length, two.length);
        int records = 22_000;
        Iterator<byte[]> parts = Stream.of(List.of(start), Collections.nCopies(records, record), List.of(new byte[16]))
                .flatMap(List::stream)
                .toList()
                .iterator();
        InputWindow window = new InputWindow();
        window.open(target ->
                parts.hasNext() ? -target.position() + target.put(parts.next()).position() : -1);
        CaptureReader reader = Objects.requireNonNull(CaptureReader.forMagic(window, "large"));
        Frame frame = new Frame(window.buffer());

        for (int i = 0; i <= records; i++) {
            assertThat(reader.next(frame)).isTrue();
        }
        assertThatThrownBy(() -> reader.next(frame))
                .hasMessageContaining("damaged at byte " + (start.length + (long) records * record.length));
    }

    private static byte[] file(boolean pcapng, List<TestPacket> packets) {
        return pcapng ? Captures.pcapng(packets, LITTLE_ENDIAN) : Captures.pcap(packets);
    }

    private Captures.Reading read(byte[] file) throws IOException {
        return new Captures.Reading().read(Files.write(folder.resolve("capture"), file));
    }

    private static List<Dissection> untimed(String name) throws IOException {
        return Captures.read(testdata("formats/" + name)).stream()
                .map(packet -> Dissection.of(packet).untimed())
                .toList();
    }
}
