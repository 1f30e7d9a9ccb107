package io.flowtell.benchmarks;

import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.PSH;
import static io.flowtell.internal.capture.TcpFlags.SYN;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PacketHandler;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Endless TCP traffic from memory: 64-byte frames, stamped at the line rate of 10 GbE, of 100,000 open connections in
 * random order. A connection has 20 packets from SYN to FIN, so one packet in 20 starts a flow. Headers declare varied
 * payload sizes, as under a snap length, so that flows differ in their features.
 *
 * <p>One lap of frames is played over and over, each time under new addresses. So no flow comes back, and closed ones
 * stay in a flow table for as long as its rules and its memory keep them.
 */
final class SyntheticTraffic {
    static final int PACKETS_PER_FLOW = 20;

    /** Enough to fill a flow table of the default size with closed flows, which is its steady state. */
    static final int PACKETS_TO_FILL_TABLE = 1 << 26;

    private static final int OPEN_FLOWS = 100_000;

    /** Of the 20 gaps from a connection's SYN to its successor's, it is open for 19. */
    private static final int FLOWS_PER_LAP = OPEN_FLOWS * PACKETS_PER_FLOW / (PACKETS_PER_FLOW - 1);

    /** After the first lap, the flows that began before the traffic did are over. */
    static final int FRAMES_PER_LAP = FLOWS_PER_LAP * PACKETS_PER_FLOW;

    private static final int FRAME_BYTES = 64;
    private static final int FRAME_GAP_NS = 67;
    private static final int SOURCE_ADDRESS = RecordedPacket.ETHERNET_HEADER_BYTES + 12;
    private static final int DESTINATION_ADDRESS = SOURCE_ADDRESS + Integer.BYTES;
    private static final int TCP_FLAGS = RecordedPacket.ETHERNET_HEADER_BYTES + 20 + 13;
    private static final int ADDRESS_STEP = 0x9E3779B9;
    private static final int MSS = 1460;
    private static final int CLIENT = 0;
    private static final int SERVER = 1;

    private final ByteBuffer lap = ByteBuffer.allocateDirect(FRAMES_PER_LAP * FRAME_BYTES);
    private final UnsafeBuffer frames = new UnsafeBuffer(lap);
    private final Frame frame = new Frame(frames);
    private final Random random = new Random(1);
    private long timestampNs = TimeUnit.MICROSECONDS.toNanos(TraceGenerator.START_MICROS);
    private int nextOffset;

    SyntheticTraffic() {
        int[] places = shuffledPlaces();
        for (int first = 0; first < places.length; first += PACKETS_PER_FLOW) {
            writeFlow(Arrays.copyOfRange(places, first, first + PACKETS_PER_FLOW));
        }
    }

    void send(int packets, PacketHandler handler) {
        for (int i = 0; i < packets; i++) {
            int offset = nextOffset;
            timestampNs += FRAME_GAP_NS;
            handler.onFrame(frame.set(LinkType.ETHERNET, timestampNs, offset, FRAME_BYTES, FRAME_BYTES));
            renewAddresses(offset);
            nextOffset = offset + FRAME_BYTES == frames.capacity() ? 0 : offset + FRAME_BYTES;
        }
    }

    /** Only the lap's data packets, under unchanging addresses: flows that go on for ever, and no new ones. */
    void sendWithoutNewFlows(int packets, PacketHandler handler) {
        for (int sent = 0; sent < packets; nextOffset = (nextOffset + FRAME_BYTES) % frames.capacity()) {
            if (frames.getByte(nextOffset + TCP_FLAGS) == (PSH | ACK)) {
                timestampNs += FRAME_GAP_NS;
                handler.onFrame(frame.set(LinkType.ETHERNET, timestampNs, nextOffset, FRAME_BYTES, FRAME_BYTES));
                sent++;
            }
        }
    }

    private void renewAddresses(int offset) {
        frames.putInt(offset + SOURCE_ADDRESS, frames.getInt(offset + SOURCE_ADDRESS) + ADDRESS_STEP);
        frames.putInt(offset + DESTINATION_ADDRESS, frames.getInt(offset + DESTINATION_ADDRESS) + ADDRESS_STEP);
    }

    private int[] shuffledPlaces() {
        int[] places = new int[FRAMES_PER_LAP];
        for (int i = 0; i < places.length; i++) {
            int other = random.nextInt(i + 1);
            places[i] = places[other];
            places[other] = i;
        }
        return places;
    }

    /** The flow starts at any of its places and runs on into the next lap, so that flows start at an even rate. */
    private void writeFlow(int[] places) {
        Arrays.sort(places);
        int start = random.nextInt(PACKETS_PER_FLOW);
        Endpoint[] endpoints = {new Endpoint(random.nextInt(32_768, 65_536)), new Endpoint(443)};
        for (int packet = 0; packet < PACKETS_PER_FLOW; packet++) {
            int offset = places[(start + packet) % PACKETS_PER_FLOW] * FRAME_BYTES;
            switch (packet) {
                case 0 -> writeFrame(offset, endpoints, CLIENT, SYN, 0);
                case 1 -> writeFrame(offset, endpoints, SERVER, SYN | ACK, 0);
                case 2 -> writeFrame(offset, endpoints, CLIENT, ACK, 0);
                case PACKETS_PER_FLOW - 2 -> writeFrame(offset, endpoints, CLIENT, FIN | ACK, 0);
                case PACKETS_PER_FLOW - 1 -> writeFrame(offset, endpoints, SERVER, FIN | ACK, 0);
                default -> writeFrame(offset, endpoints, random.nextInt(2), PSH | ACK, 1 + random.nextInt(MSS));
            }
            if (start + packet < PACKETS_PER_FLOW) {
                // These are sent a lap before the rest, which will have been renewed once by then.
                renewAddresses(offset);
            }
        }
    }

    private void writeFrame(int offset, Endpoint[] endpoints, int sender, int flags, int payload) {
        Endpoint from = endpoints[sender];
        Endpoint to = endpoints[sender ^ 1];
        boolean syn = (flags & SYN) != 0;
        int tcpBytes = syn ? 24 : 20;
        lap.position(offset + RecordedPacket.ETHERNET_HEADER_BYTES - Short.BYTES);
        lap.putShort(RecordedPacket.ETHER_IPV4);
        lap.putShort((short) 0x4500).putShort((short) (20 + tcpBytes + payload)).putInt(0);
        lap.put((byte) 64).put((byte) IpProtocol.TCP).putShort((short) 0);
        lap.putInt(from.address).putInt(to.address);
        lap.putShort((short) from.port).putShort((short) to.port);
        lap.putInt(from.sequence).putInt((flags & ACK) != 0 ? to.sequence : 0);
        lap.put((byte) ((tcpBytes / 4) << 4))
                .put((byte) flags)
                .putShort(Short.MAX_VALUE)
                .putInt(0);
        if (syn) {
            lap.putShort((short) 0x0204).putShort((short) MSS);
        }
        from.sequence += payload + ((flags & (SYN | FIN)) != 0 ? 1 : 0);
    }

    private final class Endpoint {
        final int address = random.nextInt();
        final int port;
        int sequence = random.nextInt();

        Endpoint(int port) {
            this.port = port;
        }
    }
}
