package io.flowtell.internal.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every link, tag and tunnel leads to the packet that it carries. */
class WrappingTest {
    private static final List<byte[]> PACKETS = List.of(
            Headers.ip(
                    "192.0.2.1",
                    "192.0.2.2",
                    6,
                    Headers.tcp(1000, 80, 1, 2, TcpFlags.SYN, Headers.hex("020405b4"), new byte[0])),
            Headers.ip("2001:db8::1", "2001:db8::2", 17, Headers.udp(1000, 2000, new byte[101])));

    @ParameterizedTest
    @MethodSource("io.flowtell.internal.capture.Wrapping#all")
    void decodesAsTheBarePacketWithOrWithoutATrailer(Wrapping wrapping) {
        for (byte[] ip : PACKETS) {
            Dissection bare = Dissection.of(TestPacket.of(ip[0] >> 4 == 6 ? LinkType.IPV6 : LinkType.IPV4, ip));
            TestPacket frame = wrapping.around(ip);

            assertThat(Dissection.of(frame)).isEqualTo(bare);
            assertThat(Dissection.of(
                            TestPacket.of(frame.linkType(), Headers.join(frame.bytes(), Headers.hex("deadbeef")))))
                    .isEqualTo(bare);
        }
    }

    @ParameterizedTest
    @MethodSource("io.flowtell.internal.capture.Wrapping#all")
    void aCutFrameIsThePacketOrItsTunnelOrSkippedAsCut(Wrapping wrapping) {
        TestPacket frame = wrapping.around(PACKETS.getFirst());
        int ports = frame.decode().transportOffset() + 4;
        for (int snap = 0; snap <= frame.bytes().length; snap++) {
            TestPacket cut = frame.snap(snap);
            if (snap >= ports) {
                assertThat(cut.decode().destinationPort()).isEqualTo(80);
            } else if (cut.skipReason() == null) {
                assertThat(Wrapping.TUNNELS).contains(wrapping);
                assertThat(cut.decode().ipOffset()).isEqualTo(14);
            } else {
                assertThat(cut.skipReason()).as("at %d", snap).isEqualTo(SkipReason.CUT_HEADERS);
            }
        }
    }

    /** tshark expects a link header in the byte order of its file. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void tsharkFindsTheSameLayersAndPackets(boolean bigEndian, @TempDir Path folder) throws IOException {
        List<Wrapping> wrappings = Wrapping.all().stream()
                .filter(wrapping -> wrapping.name().startsWith("big-endian") == bigEndian)
                .toList();
        List<TestPacket> frames = wrappings.stream()
                .flatMap(wrapping -> PACKETS.stream().map(wrapping::around))
                .toList();
        Path file = Files.write(folder.resolve("all"), Captures.pcapng(frames, bigEndian ? BIG_ENDIAN : LITTLE_ENDIAN));
        Iterator<TsharkTuples.Row> rows =
                TsharkTuples.of(file, "-dudp.port==8472,vxlan").iterator();

        for (Wrapping wrapping : wrappings) {
            for (String tuple : List.of(
                    "tcp 192.0.2.1:1000 192.0.2.2:80", "udp [2001:db8:0:0:0:0:0:1]:1000 [2001:db8:0:0:0:0:0:2]:2000")) {
                TsharkTuples.Row row = rows.next();
                assertThat(row.protocols()).as(wrapping.name()).contains(wrapping.layer());
                assertThat(row.tuple()).as("%s: %s", wrapping, row.protocols()).isEqualTo(tuple);
            }
        }
    }
}
