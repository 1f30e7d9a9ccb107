package io.flowtell.internal.encoder;

import static org.agrona.UnsafeApi.copyMemory;
import static org.agrona.UnsafeApi.getByte;
import static org.agrona.UnsafeApi.getChar;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putByte;
import static org.agrona.UnsafeApi.putChar;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.ringbuffer.FlowKey;
import io.flowtell.internal.ringbuffer.HeaderBytes;
import io.flowtell.internal.ringbuffer.HeaderRecord;
import org.agrona.BitUtil;

/**
 * A movable view of what a waiting flow has gathered, off-heap and in native byte order. It keeps packets as they would
 * have been on an ideal wire: no duplicates, no retransmissions, and no offloaded segments above the MSS.
 *
 * <pre>
 *  0 {@link Slab} link   4 the flow's cell   8 clock at the first packet   16 clock at the latest
 * 24 digests of the latest four packets   40 MSS of the client (2)   42 of the server (2)
 * 44 packets (1)   45 data packets (1)
 * 48 for each data packet: sequence number, signed size, microseconds since the first packet
 *    then for each of the first packets: {@link HeaderBytes}
 * </pre>
 *
 * <p>Any {@link RecordStatistics} follow. If nothing else is needed, they begin at 16.
 */
final class FirstPackets {
    private static final int OWNER = 4;
    private static final int FIRST_CLOCK = 8;
    private static final int LATEST_CLOCK = 16;
    private static final int DIGESTS = 24;
    private static final int MSS = 40;
    private static final int PACKETS = 44;
    private static final int DATA_PACKETS = 45;
    private static final int DATA = 48;
    private static final int DATA_BYTES = 12;
    private static final int DATA_SIZE = 4;
    private static final int DATA_TIME = 8;

    /** Longer than a switch or a router holds a mirrored copy, shorter than an application takes to try again. */
    private static final long MIRROR_DELAY_NS = 20_000_000;

    /** When only their length shows two packets to be the same, they must come closer than two real ones would. */
    private static final long BLIND_MIRROR_DELAY_NS = 5_000;

    private final PacketNeeds needs;
    private final int decisionPackets;

    /** Data packets among those whose headers are kept are tracked too, to know their retransmissions. */
    private final int trackedDataPackets;

    private final int headersOffset;
    private final int statisticsOffset;
    private final boolean keepsPackets;
    private PacketNeeds awaited;
    private long address;

    FirstPackets(PacketNeeds needs, FlowRules rules) {
        this.needs = needs;
        awaited = needs;
        decisionPackets = rules.decisionPackets();
        trackedDataPackets = Math.max(needs.dataPackets(), needs.headerPackets());
        headersOffset = BitUtil.align(DATA + trackedDataPackets * DATA_BYTES, 32);
        keepsPackets = needs.readsFirstPackets() || !needs.decidesAtEnd();
        statisticsOffset = keepsPackets ? headersOffset + needs.headerPackets() * HeaderBytes.BYTES : LATEST_CLOCK;
    }

    int bytes() {
        return statisticsOffset + (needs.decidesAtEnd() ? RecordStatistics.bytes(needs) : 0);
    }

    /** If not, {@link #add} and {@link #isComplete} must not be called. */
    boolean keepsPackets() {
        return keepsPackets;
    }

    /** The address of the {@link RecordStatistics}. */
    long statistics() {
        return address + statisticsOffset;
    }

    FirstPackets wrap(long address) {
        this.address = address;
        return this;
    }

    long address() {
        return address;
    }

    void begin(int flowCell, long clockNs) {
        setFlowCell(address, flowCell);
        putLong(address + FIRST_CLOCK, clockNs);
        if (!keepsPackets) {
            return;
        }
        putLong(address + LATEST_CLOCK, clockNs);
        putLong(address + DIGESTS, 0);
        putLong(address + DIGESTS + Long.BYTES, 0);
        putLong(address + MSS, 0);
        for (int packet = 0; packet < needs.headerPackets(); packet++) {
            HeaderBytes.clear(headers(packet));
        }
    }

    int flowCell() {
        return flowCell(address);
    }

    static int flowCell(long address) {
        return getInt(address + OWNER);
    }

    static void setFlowCell(long address, int flowCell) {
        putInt(address + OWNER, flowCell);
    }

    /** Makes {@link #isComplete} ask for less than is kept. */
    void await(PacketNeeds lesser) {
        awaited = lesser;
    }

    long firstClockNs() {
        return getLong(address + FIRST_CLOCK);
    }

    boolean isComplete() {
        int packets = packets();
        return packets >= decisionPackets
                || (dataPackets() >= awaited.dataPackets() && packets >= awaited.headerPackets());
    }

    /** See {@link Field#SIZE}. */
    int size(int dataPacket) {
        return dataPacket < dataPackets() ? getInt(data(dataPacket) + DATA_SIZE) : 0;
    }

    /** See {@link Field#GAP}. */
    int gapMicros(int dataPacket) {
        if (dataPacket >= dataPackets()) {
            return -1;
        }
        return getInt(data(dataPacket) + DATA_TIME) - (dataPacket == 0 ? 0 : getInt(data(dataPacket - 1) + DATA_TIME));
    }

    /** The address of a packet's {@link HeaderBytes}, which are empty if the flow has no such packet. */
    long headers(int packet) {
        return address + headersOffset + (long) packet * HeaderBytes.BYTES;
    }

    /** @param role 0 if the client sent the packet, 1 if the server did */
    void add(long record, int role) {
        boolean tcp = FlowKey.protocol(HeaderRecord.key(record)) == IpProtocol.TCP;
        if (HeaderRecord.isLaterFragment(record) || isRepeat(record, tcp)) {
            return;
        }
        int payload = HeaderRecord.payloadLength(record);
        int sequence = HeaderRecord.tcpSequence(record);
        if ((HeaderRecord.tcpFlags(record) & TcpFlags.SYN) != 0) {
            putChar(address + MSS + 2L * role, (char) HeaderRecord.mss(record));
            sequence++;
        }
        if (!tcp || payload == 0) {
            keep(record, role, sequence, payload, true);
            return;
        }
        int segment = Segments.size(record, mss(role), mss(role ^ 1));
        for (int done = 0; done < payload && !isComplete(); done += segment) {
            if (!isRetransmission(role, sequence + done)) {
                keep(record, role, sequence + done, Math.min(segment, payload - done), done + segment >= payload);
            }
        }
    }

    private boolean isRepeat(long record, boolean tcp) {
        long identity = HeaderRecord.identity(record);
        long shape = (long) HeaderRecord.payloadLength(record) << 9
                | HeaderRecord.tcpFlags(record) << 1
                | HeaderRecord.senderSide(record);
        int digest = (int) (((identity * 0x9E3779B97F4A7C15L + shape) * 0xD6E8FEB86659FD93L) >>> 32) | 1;
        long newer = getLong(address + DIGESTS);
        long older = getLong(address + DIGESTS + Long.BYTES);
        long clockNs = HeaderRecord.clockNs(record);
        long delayNs = clockNs - getLong(address + LATEST_CLOCK);
        if (!tcp && delayNs > MIRROR_DELAY_NS) {
            // All are too old to be mirrored, and must not pass for recent once this packet is the latest.
            newer = 0;
            older = 0;
        }
        if (digest == (int) newer
                || digest == (int) (newer >> 32)
                || digest == (int) older
                || digest == (int) (older >> 32)) {
            if (tcp || delayNs <= (identity != 0 ? MIRROR_DELAY_NS : BLIND_MIRROR_DELAY_NS)) {
                return true;
            }
        }
        putLong(address + DIGESTS, newer << 32 | Integer.toUnsignedLong(digest));
        putLong(address + DIGESTS + Long.BYTES, older << 32 | newer >>> 32);
        putLong(address + LATEST_CLOCK, clockNs);
        return false;
    }

    /** A segment that fills a gap out of order is none, though its sequence number is not the highest. */
    private boolean isRetransmission(int role, int sequence) {
        for (int packet = 0, count = dataPackets(); packet < count; packet++) {
            int length = signed(getInt(data(packet) + DATA_SIZE), role);
            int distance = sequence - getInt(data(packet));
            if (distance >= 0 && distance < length) {
                return true;
            }
        }
        return false;
    }

    private void keep(long record, int role, int sequence, int payload, boolean lastSegment) {
        int packets = packets();
        putByte(address + PACKETS, (byte) (packets + 1));
        if (packets < needs.headerPackets()) {
            copyMemory(HeaderRecord.headerBytes(record), headers(packets), HeaderBytes.BYTES);
            if (payload != HeaderRecord.payloadLength(record)) {
                Segments.rewriteHeaders(headers(packets), record, payload, lastSegment);
            }
        }
        int dataPackets = dataPackets();
        if (payload > 0 && dataPackets < trackedDataPackets) {
            long data = data(dataPackets);
            putInt(data, sequence);
            putInt(data + DATA_SIZE, signed(payload, role));
            putInt(data + DATA_TIME, (int) ((HeaderRecord.clockNs(record) - firstClockNs()) / 1000));
            putByte(address + DATA_PACKETS, (byte) (dataPackets + 1));
        }
    }

    /** Negates the value for the server. */
    private static int signed(int value, int role) {
        return (value ^ -role) + role;
    }

    private int mss(int role) {
        return getChar(address + MSS + 2L * role);
    }

    private int packets() {
        return getByte(address + PACKETS);
    }

    private int dataPackets() {
        return getByte(address + DATA_PACKETS);
    }

    private long data(int dataPacket) {
        return address + DATA + (long) dataPacket * DATA_BYTES;
    }
}
