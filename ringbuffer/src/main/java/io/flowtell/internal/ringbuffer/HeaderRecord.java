package io.flowtell.internal.ringbuffer;

import static org.agrona.UnsafeApi.getByte;
import static org.agrona.UnsafeApi.getChar;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putByte;
import static org.agrona.UnsafeApi.putChar;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketClock;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;

/**
 * What a worker needs of one packet, at an off-heap address and in native byte order. {@link Packet} explains the
 * fields.
 *
 * <pre>
 *  0 {@link FlowKey}   40 timestamp   48 {@link PacketClock} time   56 identity
 * 64 hash   68 IP bytes   72 payload length   76 MSS (2)   78 options length (2)   80 TCP flags (1)   81 marks (1)
 * 82 packets counted (2)   84 TCP window (2) and 86 transport header length (1), if the model reads them
 * 88 {@link HeaderBytes}, if the model reads header fields
 * </pre>
 */
public final class HeaderRecord {
    private static final int TIMESTAMP = 40;
    private static final int CLOCK = 48;
    private static final int IDENTITY = 56;
    private static final int HASH = 64;
    private static final int IP_LENGTH = 68;
    private static final int PAYLOAD_LENGTH = 72;
    private static final int MSS = 76;
    private static final int OPTIONS_LENGTH = 78;
    private static final int TCP_FLAGS = 80;
    private static final int MARKS = 81;
    private static final int COUNT = 82;
    private static final int TCP_WINDOW = 84;
    private static final int TRANSPORT_HEADER_LENGTH = 86;
    private static final int HEADER_BYTES = 88;

    private static final int SENDER_SIDE = 1;
    private static final int OPAQUE = 2;
    static final int REPLY = 4;
    private static final int LATER_FRAGMENT = 8;
    static final int EXPORTED = 16;
    static final int ROLE_GIVEN = 32;

    private static final int PLAIN_TCP_HEADER_BYTES = 20;
    private static final int UDP_OR_ICMP_HEADER_BYTES = 8;
    private static final int TCP_WORDS_OFFSET = 12;
    private static final int TCP_WINDOW_OFFSET = 14;

    private HeaderRecord() {}

    public static int bytes(boolean withHeaderBytes) {
        return withHeaderBytes ? HEADER_BYTES + HeaderBytes.BYTES : HEADER_BYTES;
    }

    public static long key(long record) {
        return record;
    }

    public static long timestampNs(long record) {
        return getLong(record + TIMESTAMP);
    }

    public static long clockNs(long record) {
        return getLong(record + CLOCK);
    }

    public static long identity(long record) {
        return getLong(record + IDENTITY);
    }

    public static int tcpSequence(long record) {
        return (int) (identity(record) >>> 32);
    }

    public static int tcpAcknowledgement(long record) {
        return (int) identity(record);
    }

    public static int hash(long record) {
        return getInt(record + HASH);
    }

    public static int ipLength(long record) {
        return getInt(record + IP_LENGTH);
    }

    public static int payloadLength(long record) {
        return getInt(record + PAYLOAD_LENGTH);
    }

    public static int mss(long record) {
        return getChar(record + MSS);
    }

    public static int optionsLength(long record) {
        return getChar(record + OPTIONS_LENGTH);
    }

    public static int tcpFlags(long record) {
        return getByte(record + TCP_FLAGS) & 0xFF;
    }

    /** The side of the {@link FlowKey} that sent the packet. */
    public static int senderSide(long record) {
        return getByte(record + MARKS) & SENDER_SIDE;
    }

    public static boolean isOpaque(long record) {
        return (getByte(record + MARKS) & OPAQUE) != 0;
    }

    public static boolean isReply(long record) {
        return (getByte(record + MARKS) & REPLY) != 0;
    }

    public static boolean isLaterFragment(long record) {
        return (getByte(record + MARKS) & LATER_FRAGMENT) != 0;
    }

    public static int count(long record) {
        return getChar(record + COUNT);
    }

    /** Whether it is no packet, but an {@link ExportedRecord}. */
    public static boolean isExported(long record) {
        return has(record, EXPORTED);
    }

    /** Unscaled; 0 for other protocols, or if it was not captured. Only after {@link Dispatcher#describeTransport}. */
    public static int tcpWindow(long record) {
        return getChar(record + TCP_WINDOW);
    }

    /** Of TCP, UDP or ICMP, else 0. Only after {@link Dispatcher#describeTransport}. */
    public static int transportHeaderLength(long record) {
        return getByte(record + TRANSPORT_HEADER_LENGTH);
    }

    public static long headerBytes(long record) {
        return record + HEADER_BYTES;
    }

    static boolean has(long record, int mark) {
        return (getByte(record + MARKS) & mark) != 0;
    }

    /** Writes all but the key, the transport's description and the header bytes. */
    static void write(long record, Packet packet, int senderSide, int hash, long timestampNs, long clockNs) {
        int marks = senderSide
                | (packet.isOpaque() ? OPAQUE : 0)
                | (packet.isReply() ? REPLY : 0)
                | (packet.isLaterFragment() ? LATER_FRAGMENT : 0);
        writeShared(record, timestampNs, clockNs, hash, packet.tcpFlags(), marks);
        putLong(record + IDENTITY, packet.identity());
        putInt(record + IP_LENGTH, packet.countedBytes());
        putChar(record + COUNT, (char) packet.count());
        putInt(record + PAYLOAD_LENGTH, packet.payloadLength());
        putChar(record + MSS, (char) packet.mss());
        putChar(record + OPTIONS_LENGTH, (char) packet.optionsLength());
    }

    static void writeShared(long record, long timestampNs, long clockNs, int hash, int tcpFlags, int marks) {
        putLong(record + TIMESTAMP, timestampNs);
        putLong(record + CLOCK, clockNs);
        putInt(record + HASH, hash);
        putByte(record + TCP_FLAGS, (byte) tcpFlags);
        putByte(record + MARKS, (byte) marks);
    }

    static void describeTransport(long record, Packet packet, DirectBuffer frameBuffer) {
        int captured = packet.transportCaptured();
        int length = captured > 0 ? UDP_OR_ICMP_HEADER_BYTES : 0;
        char window = 0;
        if (packet.protocol() == IpProtocol.TCP && captured > 0) {
            int offset = packet.transportOffset();
            length = packet.isOpaque()
                    ? PLAIN_TCP_HEADER_BYTES
                    : (frameBuffer.getByte(offset + TCP_WORDS_OFFSET) & 0xF0) >> 2;
            if (captured >= TCP_WINDOW_OFFSET + Character.BYTES) {
                window = frameBuffer.getChar(offset + TCP_WINDOW_OFFSET, ByteOrder.BIG_ENDIAN);
            }
        }
        putChar(record + TCP_WINDOW, window);
        putByte(record + TRANSPORT_HEADER_LENGTH, (byte) length);
    }
}
