package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Quotients.perSecond;
import static io.flowtell.internal.encoder.Quotients.ratio;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putLong;
import static org.agrona.UnsafeApi.setMemory;

import io.flowtell.internal.ringbuffer.HeaderRecord;

/**
 * A movable view of the statistics of a flow's record, which take the same memory however long it is. They lie off-heap, behind
 * the flow's {@link FirstPackets}, and add to the counters of the {@link Flow}.
 *
 * <pre>
 * 0 first and 8 last timestamp from side 0   16 from side 1   32 {@link Distributions}, if they are needed
 * </pre>
 */
public final class RecordStatistics {
    private static final int SPAN_BYTES = 16;
    private static final int DISTRIBUTIONS = 2 * SPAN_BYTES;
    private static final long NS_PER_MICRO = 1000;
    private static final long NS_PER_MILLI = 1_000_000;
    private static final int PER_DIRECTION = 6;

    private final Flow flow;
    private final Distributions distributions = new Distributions();
    private final boolean keepsDistributions;

    /** {@link Statistic#NETFLOW_SET_3}. Its members share most of their work, so all are computed when the first is asked for. */
    private final double[] directions = new double[2 * PER_DIRECTION];

    private boolean directionsMeasured;
    private long address;

    /** @param flow the view that its owner moves along with this one */
    RecordStatistics(PacketNeeds needs, Flow flow) {
        this.flow = flow;
        keepsDistributions = needs.totals() == PacketNeeds.Totals.DISTRIBUTIONS;
    }

    static int bytes(PacketNeeds needs) {
        return DISTRIBUTIONS + (needs.totals() == PacketNeeds.Totals.DISTRIBUTIONS ? Distributions.BYTES : 0);
    }

    /**
     * The batch must have been gathered under {@link PacketNeeds} that cover the statistic, and the record must not have changed
     * since the view was moved to it.
     */
    public double get(Statistic statistic) {
        int place = statistic.ordinal() - Statistic.TX_BYTES.ordinal();
        if (place >= 0 && place < 2 * PER_DIRECTION) {
            if (!directionsMeasured) {
                measureDirection(flow.client(), 0);
                measureDirection(flow.server(), PER_DIRECTION);
                directionsMeasured = true;
            }
            return directions[place];
        }
        return statistic.isInFlowRecords()
                ? fromSpans(statistic)
                : distributions.wrap(address + DISTRIBUTIONS).get(statistic, flow, micros());
    }

    RecordStatistics wrap(long address) {
        this.address = address;
        directionsMeasured = false;
        return this;
    }

    void clear() {
        for (int offset = 0; offset < DISTRIBUTIONS; offset += Long.BYTES) {
            putLong(address + offset, 0);
        }
        if (keepsDistributions) {
            setMemory(address + DISTRIBUTIONS, Distributions.BYTES, (byte) 0);
        }
    }

    /** Takes a packet that the flow has yet to count. One that is stamped before an earlier packet comes at the same time. */
    void addPacket(long record) {
        int side = HeaderRecord.senderSide(record);
        long beforeNs = flow.lastTimestampNs();
        long nowNs = Math.max(beforeNs, HeaderRecord.timestampNs(record));
        boolean firstOfSide = flow.packets(side) == 0;
        if (keepsDistributions) {
            long now = nowNs / NS_PER_MICRO;
            distributions
                    .wrap(address + DISTRIBUTIONS)
                    .add(
                            record,
                            now,
                            flow.packets() == 0 ? -1 : now - beforeNs / NS_PER_MICRO,
                            firstOfSide ? -1 : now - endNs(side) / NS_PER_MICRO);
        }
        setSpan(side, firstOfSide ? nowNs : startNs(side), nowNs);
    }

    void setSpan(int side, long startNs, long endNs) {
        putLong(span(side), startNs);
        putLong(span(side) + Long.BYTES, endNs);
    }

    @SuppressWarnings("LongDoubleConversion")
    private double fromSpans(Statistic statistic) {
        int fwd = flow.client();
        int bwd = fwd ^ 1;
        return switch (statistic) {
            case SRC_PORT -> flow.port(fwd);
            case DST_PORT -> flow.port(bwd);
            case PROTOCOL -> flow.protocol();
            case SRC_PORT_KNOWN -> isKnownPort(fwd);
            case DST_PORT_KNOWN -> isKnownPort(bwd);
            case TOTAL_FWD_PACKET -> flow.packets(fwd);
            case TOTAL_BWD_PACKETS -> flow.packets(bwd);
            case RATIO_BYTES -> ratio(get(Statistic.TX_BYTES), get(Statistic.RX_BYTES));
            case RATIO_PACKETS -> ratio(get(Statistic.TX_PACKETS), get(Statistic.RX_PACKETS));
            case RATIO_BPS -> ratio(get(Statistic.TX_BPS), get(Statistic.RX_BPS));
            case RATIO_PPS -> ratio(get(Statistic.TX_PPS), get(Statistic.RX_PPS));
            case RATIO_BPP -> ratio(get(Statistic.TX_BPP), get(Statistic.RX_BPP));
            case RATIO_DURATION -> ratio(get(Statistic.TX_DURATION), get(Statistic.RX_DURATION));
            case FLOW_DURATION -> micros();
            case FLOW_PACKETS_S -> perSecond(flow.packets(), micros());
            case IP_BYTES_S -> perSecond(flow.bytes(), micros());
            case FLOW_IAT_MEAN -> ratio(micros(), flow.packets() - 1);
            case DOWN_UP_RATIO -> ratio(flow.packets(bwd), flow.packets(fwd));
            case FWD_PACKETS_S -> perSecond(flow.packets(fwd), micros());
            case FWD_IAT_TOTAL -> micros(fwd);
            case FWD_IAT_MEAN -> ratio(micros(fwd), flow.packets(fwd) - 1);
            case BWD_PACKETS_S -> perSecond(flow.packets(bwd), micros());
            case BWD_IAT_TOTAL -> micros(bwd);
            case BWD_IAT_MEAN -> ratio(micros(bwd), flow.packets(bwd) - 1);
            default -> throw new IllegalArgumentException(statistic.id() + " is not in flow records");
        };
    }

    private int isKnownPort(int side) {
        return flow.port(side) < Connections.FIRST_UNPRIVILEGED_PORT ? 1 : 0;
    }

    /** In the order of {@link Statistic#NETFLOW_SET_3}. */
    private void measureDirection(int side, int first) {
        double bytes = (double) flow.bytes(side);
        double packets = (double) flow.packets(side);
        double millis = (double) millis(side);
        directions[first] = bytes;
        directions[first + 1] = packets;
        directions[first + 2] = ratio(bytes * Byte.SIZE * 1e3, millis);
        directions[first + 3] = ratio(packets * 1e3, millis);
        directions[first + 4] = ratio(bytes, packets);
        directions[first + 5] = millis / 1e3;
    }

    /** A router cuts each stamp to a millisecond, and not their difference. */
    private long millis(int side) {
        return endNs(side) / NS_PER_MILLI - startNs(side) / NS_PER_MILLI;
    }

    private long micros(int side) {
        return endNs(side) / NS_PER_MICRO - startNs(side) / NS_PER_MICRO;
    }

    private long micros() {
        return flow.lastTimestampNs() / NS_PER_MICRO - flow.firstTimestampNs() / NS_PER_MICRO;
    }

    private long startNs(int side) {
        return getLong(span(side));
    }

    /** One packet takes no time, although softflowd and biflows give it the span of both directions. */
    private long endNs(int side) {
        return flow.packets(side) < 2 ? startNs(side) : getLong(span(side) + Long.BYTES);
    }

    private long span(int side) {
        return address + (long) side * SPAN_BYTES;
    }
}
