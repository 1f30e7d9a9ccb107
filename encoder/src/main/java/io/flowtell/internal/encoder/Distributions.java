package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Quotients.perSecond;
import static io.flowtell.internal.encoder.Quotients.ratio;
import static org.agrona.UnsafeApi.getChar;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putChar;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.ringbuffer.HeaderRecord;

/**
 * A movable view of the statistics that only packets give, off-heap and in native byte order. All zeros is a record without
 * packets. Times are microseconds.
 *
 * <pre>
 *   0 {@link Series} of gaps   32 start of the active period   40 gaps that began a subflow
 *  48 for side 0: series of payload lengths, 32 of gaps, 64 a count for each TCP flag, 96 header bytes, 104 data packets,
 *     108 first window (2), 110 least header (2)
 * 160 for side 1   272 {@link Bulks}   352 series of active periods   384 of idle ones
 * </pre>
 */
final class Distributions {
    static final int BYTES = 416;

    private static final long SUBFLOW_GAP_MICROS = 1_000_000;
    private static final long IDLE_GAP_MICROS = 5_000_000;

    private static final int URG = 0x20;
    private static final int ECE = 0x40;
    private static final int CWR = 0x80;

    private static final int FLOW_GAPS = 0;
    private static final int ACTIVE_SINCE = 32;
    private static final int LATER_SUBFLOWS = 40;
    private static final int SIDES = 48;
    private static final int BYTES_PER_SIDE = 112;
    private static final int BULKS = SIDES + 2 * BYTES_PER_SIDE;
    private static final int ACTIVE = BULKS + Bulks.BYTES;
    private static final int IDLE = ACTIVE + Series.BYTES;

    private static final int GAPS = 32;
    private static final int FLAGS = 64;
    private static final int HEADER_BYTES = 96;
    private static final int DATA_PACKETS = 104;
    private static final int FIRST_WINDOW = 108;
    private static final int LEAST_HEADER = 110;

    private long address;

    Distributions wrap(long address) {
        this.address = address;
        return this;
    }

    /**
     * @param gap since the record's packet before, or negative for its first
     * @param sideGap the same within the packet's direction
     */
    void add(long record, long now, long gap, long sideGap) {
        int sender = HeaderRecord.senderSide(record);
        long side = side(sender);
        int header = HeaderRecord.transportHeaderLength(record);
        int payload = HeaderRecord.payloadLength(record);
        addGap(now, gap);
        if (sideGap < 0) {
            putChar(side + FIRST_WINDOW, (char) HeaderRecord.tcpWindow(record));
            putChar(side + LEAST_HEADER, (char) header);
        } else {
            Series.add(side + GAPS, sideGap);
            if (header < getChar(side + LEAST_HEADER) && !HeaderRecord.isLaterFragment(record)) {
                putChar(side + LEAST_HEADER, (char) header);
            }
        }
        Series.add(side, payload);
        putLong(side + HEADER_BYTES, getLong(side + HEADER_BYTES) + header);
        addFlags(side + FLAGS, HeaderRecord.tcpFlags(record));
        if (payload > 0) {
            putInt(side + DATA_PACKETS, getInt(side + DATA_PACKETS) + 1);
            Bulks.add(address + BULKS, sender, payload, now);
        }
        // Fragments that overtook this first one are empty packets that come with it.
        for (int held = HeaderRecord.count(record) - 1; held > 0; held--) {
            Series.add(address + FLOW_GAPS, 0);
            Series.add(side + GAPS, 0);
            Series.add(side, 0);
        }
    }

    @SuppressWarnings("LongDoubleConversion")
    double get(Statistic statistic, Flow flow, long flowMicros) {
        int fwd = flow.client();
        int bwd = fwd ^ 1;
        return switch (statistic) {
            case TOTAL_LENGTH_OF_FWD_PACKET -> Series.sum(lengths(fwd));
            case FWD_PACKET_LENGTH_MAX -> Series.max(lengths(fwd));
            case FWD_PACKET_LENGTH_MIN -> Series.min(lengths(fwd));
            case FWD_PACKET_LENGTH_MEAN, FWD_SEGMENT_SIZE_AVG -> Series.mean(lengths(fwd));
            case FWD_PACKET_LENGTH_STD -> Series.deviation(lengths(fwd));
            case FWD_IAT_STD -> Series.deviation(side(fwd) + GAPS);
            case FWD_IAT_MAX -> Series.max(side(fwd) + GAPS);
            case FWD_IAT_MIN -> Series.min(side(fwd) + GAPS);
            case FWD_PSH_FLAGS -> flags(fwd, TcpFlags.PSH);
            case FWD_URG_FLAGS -> flags(fwd, URG);
            case FWD_HEADER_LENGTH -> getLong(side(fwd) + HEADER_BYTES);
            case FWD_INIT_WIN_BYTES -> getChar(side(fwd) + FIRST_WINDOW);
            case FWD_BYTES_BULK_AVG -> Bulks.meanBytes(address + BULKS, fwd);
            case FWD_PACKET_BULK_AVG -> Bulks.meanPackets(address + BULKS, fwd);
            case FWD_BULK_RATE_AVG -> Bulks.bytesPerSecond(address + BULKS, fwd);
            case SUBFLOW_FWD_PACKETS -> perSubflow(flow.packets(fwd));
            case SUBFLOW_FWD_BYTES -> perSubflow(Series.sum(lengths(fwd)));
            case TOTAL_LENGTH_OF_BWD_PACKET -> Series.sum(lengths(bwd));
            case BWD_PACKET_LENGTH_MAX -> Series.max(lengths(bwd));
            case BWD_PACKET_LENGTH_MIN -> Series.min(lengths(bwd));
            case BWD_PACKET_LENGTH_MEAN, BWD_SEGMENT_SIZE_AVG -> Series.mean(lengths(bwd));
            case BWD_PACKET_LENGTH_STD -> Series.deviation(lengths(bwd));
            case BWD_IAT_STD -> Series.deviation(side(bwd) + GAPS);
            case BWD_IAT_MAX -> Series.max(side(bwd) + GAPS);
            case BWD_IAT_MIN -> Series.min(side(bwd) + GAPS);
            case BWD_PSH_FLAGS -> flags(bwd, TcpFlags.PSH);
            case BWD_URG_FLAGS -> flags(bwd, URG);
            case BWD_HEADER_LENGTH -> getLong(side(bwd) + HEADER_BYTES);
            case BWD_INIT_WIN_BYTES -> getChar(side(bwd) + FIRST_WINDOW);
            case BWD_BYTES_BULK_AVG -> Bulks.meanBytes(address + BULKS, bwd);
            case BWD_PACKET_BULK_AVG -> Bulks.meanPackets(address + BULKS, bwd);
            case BWD_BULK_RATE_AVG -> Bulks.bytesPerSecond(address + BULKS, bwd);
            case SUBFLOW_BWD_PACKETS -> perSubflow(flow.packets(bwd));
            case SUBFLOW_BWD_BYTES -> perSubflow(Series.sum(lengths(bwd)));
            case FWD_ACT_DATA_PKTS -> getInt(side(fwd) + DATA_PACKETS);
            case FWD_SEG_SIZE_MIN -> getChar(side(fwd) + LEAST_HEADER);
            case FLOW_BYTES_S -> perSecond(payloadBytes(), flowMicros);
            case FLOW_IAT_STD -> Series.deviation(address + FLOW_GAPS);
            case FLOW_IAT_MAX -> Series.max(address + FLOW_GAPS);
            case FLOW_IAT_MIN -> Series.min(address + FLOW_GAPS);
            case PACKET_LENGTH_MIN -> Series.min(lengths(0), lengths(1));
            case PACKET_LENGTH_MAX -> Math.max(Series.max(lengths(0)), Series.max(lengths(1)));
            case PACKET_LENGTH_MEAN, AVERAGE_PACKET_SIZE -> ratio(payloadBytes(), flow.packets());
            case PACKET_LENGTH_STD -> Math.sqrt(Series.variance(lengths(0), lengths(1)));
            case PACKET_LENGTH_VARIANCE -> Series.variance(lengths(0), lengths(1));
            case FIN_FLAG_COUNT -> flags(TcpFlags.FIN);
            case SYN_FLAG_COUNT -> flags(TcpFlags.SYN);
            case RST_FLAG_COUNT -> flags(TcpFlags.RST);
            case PSH_FLAG_COUNT -> flags(TcpFlags.PSH);
            case ACK_FLAG_COUNT -> flags(TcpFlags.ACK);
            case URG_FLAG_COUNT -> flags(URG);
            case CWR_FLAG_COUNT -> flags(CWR);
            case ECE_FLAG_COUNT -> flags(ECE);
            case ACTIVE_MEAN -> Series.mean(address + ACTIVE);
            case ACTIVE_STD -> Series.deviation(address + ACTIVE);
            case ACTIVE_MAX -> Series.max(address + ACTIVE);
            case ACTIVE_MIN -> Series.min(address + ACTIVE);
            case IDLE_MEAN -> Series.mean(address + IDLE);
            case IDLE_STD -> Series.deviation(address + IDLE);
            case IDLE_MAX -> Series.max(address + IDLE);
            case IDLE_MIN -> Series.min(address + IDLE);
            default -> throw new IllegalArgumentException(statistic.id() + " is in flow records");
        };
    }

    private void addGap(long now, long gap) {
        if (gap < 0) {
            putLong(address + ACTIVE_SINCE, now);
            return;
        }
        Series.add(address + FLOW_GAPS, gap);
        if (gap > SUBFLOW_GAP_MICROS) {
            putLong(address + LATER_SUBFLOWS, getLong(address + LATER_SUBFLOWS) + 1);
        }
        if (gap > IDLE_GAP_MICROS) {
            long active = now - gap - getLong(address + ACTIVE_SINCE);
            if (active > 0) {
                Series.add(address + ACTIVE, active);
            }
            Series.add(address + IDLE, gap);
            putLong(address + ACTIVE_SINCE, now);
        }
    }

    /** Two counts share a long, so that four additions and no branch do for eight flags. */
    private static void addFlags(long counts, int flags) {
        long spread = flags | (long) flags << 31;
        for (int bit = 0; bit < Byte.SIZE; bit += 2) {
            long pair = counts + (long) bit * Integer.BYTES;
            putLong(pair, getLong(pair) + (spread >> bit & 0x1_0000_0001L));
        }
    }

    private long flags(int side, int flag) {
        int bit = Integer.numberOfTrailingZeros(flag);
        long pair = getLong(side(side) + FLAGS + (long) (bit & ~1) * Integer.BYTES);
        return pair >>> ((bit & 1) * Integer.SIZE) & 0xFFFF_FFFFL;
    }

    private long flags(int flag) {
        return flags(0, flag) + flags(1, flag);
    }

    private long payloadBytes() {
        return Series.sum(lengths(0)) + Series.sum(lengths(1));
    }

    private double perSubflow(long amount) {
        return (double) amount / (double) (getLong(address + LATER_SUBFLOWS) + 1);
    }

    private long lengths(int side) {
        return side(side);
    }

    private long side(int side) {
        return address + SIDES + (long) side * BYTES_PER_SIDE;
    }
}
