package io.flowtell.internal.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Writes and reads capture files. */
public final class Captures {
    private Captures() {}

    /** What a source delivered. A restart is noted as the number of packets before it. */
    public record Reading(
            List<TestPacket> packets, List<Integer> restarts, List<DropReason> drops, List<String> warnings)
            implements PacketHandler {
        public Reading() {
            this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }

        public Reading read(Path... paths) throws IOException {
            try (CaptureFiles files = new CaptureFiles(warnings::add)) {
                files.open(CaptureInput.expand(List.of(paths)));
                while (files.poll(this) != PacketSource.END) {}
            }
            return this;
        }

        @Override
        public void onFrame(Frame frame) {
            packets.add(TestPacket.copyOf(frame));
        }

        @Override
        public void onRestart() {
            restarts.add(packets.size());
        }

        @Override
        public void onDropped(DropReason reason, long count) {
            drops.add(reason);
        }
    }

    public static List<TestPacket> read(Path... paths) throws IOException {
        return new Reading().read(paths).packets();
    }

    /** As tcpdump usually writes it. */
    public static byte[] pcap(List<TestPacket> packets) {
        return pcap(packets, LITTLE_ENDIAN, false);
    }

    /** The file has the first packet's link type. */
    public static byte[] pcap(List<TestPacket> packets, ByteOrder order, boolean nanoseconds) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        int linkType =
                packets.isEmpty() ? LinkType.ETHERNET : packets.getFirst().linkType();
        file.writeBytes(
                ints(order, nanoseconds ? 0xA1B23C4D : 0xA1B2C3D4, shorts(order, 2, 4), 0, 0, 262_144, linkType));
        for (TestPacket packet : packets) {
            int seconds = (int) (packet.timestampNs() / 1_000_000_000);
            int ticks = (int) (packet.timestampNs() % 1_000_000_000) / (nanoseconds ? 1 : 1000);
            file.writeBytes(ints(order, seconds, ticks, packet.bytes().length, packet.wireLength()));
            file.writeBytes(packet.bytes());
        }
        return file.toByteArray();
    }

    /** One section, with an interface in nanoseconds for each link type. */
    public static byte[] pcapng(List<TestPacket> packets, ByteOrder order) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        file.writeBytes(block(order, 0x0A0D0D0A, ints(order, 0x1A2B3C4D, shorts(order, 1, 0), -1, -1)));
        List<Integer> links =
                packets.stream().map(TestPacket::linkType).distinct().toList();
        for (int link : links) {
            byte[] description = ints(order, shorts(order, link, 0), 0, shorts(order, 9, 1));
            file.writeBytes(block(order, 1, Headers.join(description, new byte[] {9})));
        }
        for (TestPacket packet : packets) {
            long time = packet.timestampNs();
            byte[] header = ints(
                    order,
                    links.indexOf(packet.linkType()),
                    (int) (time >>> 32),
                    (int) time,
                    packet.bytes().length,
                    packet.wireLength());
            file.writeBytes(block(order, 6, Headers.join(header, packet.bytes())));
        }
        return file.toByteArray();
    }

    /** A pcapng block. */
    static byte[] block(ByteOrder order, int type, byte[] body) {
        byte[] padded = Arrays.copyOf(body, (body.length + 3) & ~3);
        return Headers.join(ints(order, type, padded.length + 12), padded, ints(order, padded.length + 12));
    }

    private static byte[] ints(ByteOrder order, int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(order);
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    private static int shorts(ByteOrder order, int first, int second) {
        return order.equals(BIG_ENDIAN) ? first << 16 | second : second << 16 | first;
    }
}
