package io.flowtell.internal.scheduler;

import static java.nio.ByteOrder.BIG_ENDIAN;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.SplittableRandom;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * TCP connections with random sizes, gaps and header bits, to time classifiers on. Being random, they leave the processor no
 * paths through the trees to learn.
 */
final class InventedFlows {
    private static final int IP_BYTES = 20;
    private static final int TCP_BYTES = 32;
    private static final int HEADER_BYTES = IP_BYTES + TCP_BYTES;
    private static final int HANDSHAKE_PACKETS = 3;
    private static final int MAX_RECORD_DATA_PACKETS = 30;
    private static final int MAX_PAYLOAD = 1400;
    private static final int MAX_GAP_NS = 1_000_000;
    private static final int SERVER = 0xC000_0201;
    private static final int SERVER_PORT = 443;
    private static final int CLIENT_PORT = 50_000;

    /** Two no-operations, then the kind and length of a timestamp. */
    private static final int TIMESTAMP_OPTION = 0x0101_080A;

    private final UnsafeBuffer bytes = new UnsafeBuffer(new byte[HEADER_BYTES]);
    private final Frame frame = new Frame(bytes);
    private final SplittableRandom random = new SplittableRandom(1);
    private final int dataPackets;
    private final boolean decidesAtEnd;
    private int client;
    private long timestampNs;

    InventedFlows(PacketNeeds needs) {
        dataPackets = Math.max(needs.dataPackets(), needs.headerPackets() - HANDSHAKE_PACKETS);
        decidesAtEnd = needs.decidesAtEnd();
    }

    /** Sends one new flow, as far as any classifier reads it. If flows are decided at their end, it ends the one before by taking its address. */
    void sendOne(PacketHandler handler) {
        client++;
        send(handler, true, TcpFlags.SYN, 0);
        send(handler, false, TcpFlags.SYN | TcpFlags.ACK, 0);
        send(handler, true, TcpFlags.ACK, 0);
        int packets = dataPackets + (decidesAtEnd ? random.nextInt(MAX_RECORD_DATA_PACKETS) : 0);
        for (int packet = 0; packet < packets; packet++) {
            send(handler, random.nextBoolean(), TcpFlags.ACK, random.nextInt(1, MAX_PAYLOAD));
        }
    }

    private void send(PacketHandler handler, boolean fromClient, int flags, int payload) {
        for (int offset = 0; offset < HEADER_BYTES; offset += Integer.BYTES) {
            bytes.putInt(offset, random.nextInt());
        }
        bytes.putInt(0, 0x4500_0000 | (HEADER_BYTES + payload), BIG_ENDIAN);
        bytes.putShort(6, (short) 0);
        bytes.putByte(9, (byte) IpProtocol.TCP);
        bytes.putInt(fromClient ? 12 : 16, decidesAtEnd ? 1 : client, BIG_ENDIAN);
        bytes.putInt(fromClient ? 16 : 12, SERVER, BIG_ENDIAN);
        bytes.putInt(IP_BYTES, Integer.rotateLeft(CLIENT_PORT << 16 | SERVER_PORT, fromClient ? 0 : 16), BIG_ENDIAN);
        if ((flags & TcpFlags.SYN) != 0) {
            // The answer must acknowledge the opening, or it would start another connection.
            bytes.putInt(IP_BYTES + (fromClient ? 4 : 8), fromClient ? client : client + 1, BIG_ENDIAN);
        }
        bytes.putShort(IP_BYTES + 12, (short) (((TCP_BYTES / 4) << 12) | flags), BIG_ENDIAN);
        bytes.putInt(IP_BYTES + 20, TIMESTAMP_OPTION, BIG_ENDIAN);
        timestampNs += random.nextInt(MAX_GAP_NS);
        handler.onFrame(frame.set(LinkType.RAW, timestampNs, 0, HEADER_BYTES, HEADER_BYTES + payload));
    }
}
