package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.PacketNeeds.Totals.DISTRIBUTIONS;
import static io.flowtell.internal.encoder.PacketNeeds.Totals.SPANS;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The catalogue of numbers that describe a whole record of a flow; docs/statistics.md defines them. The client is the source,
 * and sends forward (fwd, tx). All are finite. Model files store the ids, so they never change.
 */
public enum Statistic {
    SRC_PORT("Src Port", SPANS),
    DST_PORT("Dst Port", SPANS),
    PROTOCOL("Protocol", SPANS),
    FLOW_DURATION("Flow Duration", SPANS),
    TOTAL_FWD_PACKET("Total Fwd Packet", SPANS),
    TOTAL_BWD_PACKETS("Total Bwd packets", SPANS),
    TOTAL_LENGTH_OF_FWD_PACKET("Total Length of Fwd Packet", DISTRIBUTIONS),
    TOTAL_LENGTH_OF_BWD_PACKET("Total Length of Bwd Packet", DISTRIBUTIONS),
    FWD_PACKET_LENGTH_MAX("Fwd Packet Length Max", DISTRIBUTIONS),
    FWD_PACKET_LENGTH_MIN("Fwd Packet Length Min", DISTRIBUTIONS),
    FWD_PACKET_LENGTH_MEAN("Fwd Packet Length Mean", DISTRIBUTIONS),
    FWD_PACKET_LENGTH_STD("Fwd Packet Length Std", DISTRIBUTIONS),
    BWD_PACKET_LENGTH_MAX("Bwd Packet Length Max", DISTRIBUTIONS),
    BWD_PACKET_LENGTH_MIN("Bwd Packet Length Min", DISTRIBUTIONS),
    BWD_PACKET_LENGTH_MEAN("Bwd Packet Length Mean", DISTRIBUTIONS),
    BWD_PACKET_LENGTH_STD("Bwd Packet Length Std", DISTRIBUTIONS),
    FLOW_BYTES_S("Flow Bytes/s", DISTRIBUTIONS),
    FLOW_PACKETS_S("Flow Packets/s", SPANS),
    FLOW_IAT_MEAN("Flow IAT Mean", SPANS),
    FLOW_IAT_STD("Flow IAT Std", DISTRIBUTIONS),
    FLOW_IAT_MAX("Flow IAT Max", DISTRIBUTIONS),
    FLOW_IAT_MIN("Flow IAT Min", DISTRIBUTIONS),
    FWD_IAT_TOTAL("Fwd IAT Total", SPANS),
    FWD_IAT_MEAN("Fwd IAT Mean", SPANS),
    FWD_IAT_STD("Fwd IAT Std", DISTRIBUTIONS),
    FWD_IAT_MAX("Fwd IAT Max", DISTRIBUTIONS),
    FWD_IAT_MIN("Fwd IAT Min", DISTRIBUTIONS),
    BWD_IAT_TOTAL("Bwd IAT Total", SPANS),
    BWD_IAT_MEAN("Bwd IAT Mean", SPANS),
    BWD_IAT_STD("Bwd IAT Std", DISTRIBUTIONS),
    BWD_IAT_MAX("Bwd IAT Max", DISTRIBUTIONS),
    BWD_IAT_MIN("Bwd IAT Min", DISTRIBUTIONS),
    FWD_PSH_FLAGS("Fwd PSH Flags", DISTRIBUTIONS),
    BWD_PSH_FLAGS("Bwd PSH Flags", DISTRIBUTIONS),
    FWD_URG_FLAGS("Fwd URG Flags", DISTRIBUTIONS),
    BWD_URG_FLAGS("Bwd URG Flags", DISTRIBUTIONS),
    FWD_HEADER_LENGTH("Fwd Header Length", DISTRIBUTIONS),
    BWD_HEADER_LENGTH("Bwd Header Length", DISTRIBUTIONS),
    FWD_PACKETS_S("Fwd Packets/s", SPANS),
    BWD_PACKETS_S("Bwd Packets/s", SPANS),
    PACKET_LENGTH_MIN("Packet Length Min", DISTRIBUTIONS),
    PACKET_LENGTH_MAX("Packet Length Max", DISTRIBUTIONS),
    PACKET_LENGTH_MEAN("Packet Length Mean", DISTRIBUTIONS),
    PACKET_LENGTH_STD("Packet Length Std", DISTRIBUTIONS),
    PACKET_LENGTH_VARIANCE("Packet Length Variance", DISTRIBUTIONS),
    FIN_FLAG_COUNT("FIN Flag Count", DISTRIBUTIONS),
    SYN_FLAG_COUNT("SYN Flag Count", DISTRIBUTIONS),
    RST_FLAG_COUNT("RST Flag Count", DISTRIBUTIONS),
    PSH_FLAG_COUNT("PSH Flag Count", DISTRIBUTIONS),
    ACK_FLAG_COUNT("ACK Flag Count", DISTRIBUTIONS),
    URG_FLAG_COUNT("URG Flag Count", DISTRIBUTIONS),
    CWR_FLAG_COUNT("CWR Flag Count", DISTRIBUTIONS),
    ECE_FLAG_COUNT("ECE Flag Count", DISTRIBUTIONS),
    DOWN_UP_RATIO("Down/Up Ratio", SPANS),
    AVERAGE_PACKET_SIZE("Average Packet Size", DISTRIBUTIONS),
    FWD_SEGMENT_SIZE_AVG("Fwd Segment Size Avg", DISTRIBUTIONS),
    BWD_SEGMENT_SIZE_AVG("Bwd Segment Size Avg", DISTRIBUTIONS),
    FWD_BYTES_BULK_AVG("Fwd Bytes/Bulk Avg", DISTRIBUTIONS),
    FWD_PACKET_BULK_AVG("Fwd Packet/Bulk Avg", DISTRIBUTIONS),
    FWD_BULK_RATE_AVG("Fwd Bulk Rate Avg", DISTRIBUTIONS),
    BWD_BYTES_BULK_AVG("Bwd Bytes/Bulk Avg", DISTRIBUTIONS),
    BWD_PACKET_BULK_AVG("Bwd Packet/Bulk Avg", DISTRIBUTIONS),
    BWD_BULK_RATE_AVG("Bwd Bulk Rate Avg", DISTRIBUTIONS),
    SUBFLOW_FWD_PACKETS("Subflow Fwd Packets", DISTRIBUTIONS),
    SUBFLOW_FWD_BYTES("Subflow Fwd Bytes", DISTRIBUTIONS),
    SUBFLOW_BWD_PACKETS("Subflow Bwd Packets", DISTRIBUTIONS),
    SUBFLOW_BWD_BYTES("Subflow Bwd Bytes", DISTRIBUTIONS),
    FWD_INIT_WIN_BYTES("FWD Init Win Bytes", DISTRIBUTIONS),
    BWD_INIT_WIN_BYTES("Bwd Init Win Bytes", DISTRIBUTIONS),
    FWD_ACT_DATA_PKTS("Fwd Act Data Pkts", DISTRIBUTIONS),
    FWD_SEG_SIZE_MIN("Fwd Seg Size Min", DISTRIBUTIONS),
    ACTIVE_MEAN("Active Mean", DISTRIBUTIONS),
    ACTIVE_STD("Active Std", DISTRIBUTIONS),
    ACTIVE_MAX("Active Max", DISTRIBUTIONS),
    ACTIVE_MIN("Active Min", DISTRIBUTIONS),
    IDLE_MEAN("Idle Mean", DISTRIBUTIONS),
    IDLE_STD("Idle Std", DISTRIBUTIONS),
    IDLE_MAX("Idle Max", DISTRIBUTIONS),
    IDLE_MIN("Idle Min", DISTRIBUTIONS),

    TX_BYTES,
    TX_PACKETS,
    TX_BPS,
    TX_PPS,
    TX_BPP,
    TX_DURATION,
    RX_BYTES,
    RX_PACKETS,
    RX_BPS,
    RX_PPS,
    RX_BPP,
    RX_DURATION,
    RATIO_BYTES,
    RATIO_PACKETS,
    RATIO_BPS,
    RATIO_PPS,
    RATIO_BPP,
    RATIO_DURATION,
    SRC_PORT_KNOWN,
    DST_PORT_KNOWN,
    IP_BYTES_S;

    /** CICFlowMeter's numeric columns, in its order. */
    public static final List<Statistic> CIC = range(SRC_PORT, IDLE_MIN);

    public static final List<Statistic> NETFLOW_SET_1 = range(SRC_PORT, PROTOCOL);
    public static final List<Statistic> NETFLOW_SET_2 = List.of(SRC_PORT_KNOWN, DST_PORT_KNOWN, PROTOCOL);
    public static final List<Statistic> NETFLOW_SET_3 = range(TX_BYTES, RX_DURATION);
    public static final List<Statistic> NETFLOW_SET_4 = range(RATIO_BYTES, RATIO_DURATION);

    /** What any SDN controller or flow exporter can give. */
    public static final List<Statistic> COUNTERS =
            List.of(FLOW_DURATION, FLOW_PACKETS_S, IP_BYTES_S, FWD_PACKETS_S, BWD_PACKETS_S);

    private static final List<Statistic> ALL = List.of(values());

    private final String id = name().toLowerCase(Locale.ROOT);
    private final String column;
    private final PacketNeeds.Totals totals;

    Statistic() {
        column = id;
        totals = SPANS;
    }

    Statistic(String column, PacketNeeds.Totals totals) {
        this.column = column;
        this.totals = totals;
    }

    /** The one with exactly this id, if there is one. */
    public static @Nullable Statistic named(String id) {
        for (Statistic statistic : ALL) {
            if (statistic.id.equals(id)) {
                return statistic;
            }
        }
        return null;
    }

    public static List<Feature> features(List<Statistic> statistics) {
        return statistics.stream().map(Statistic::feature).toList();
    }

    /** @throws IllegalArgumentException if the catalogue lacks the feature's statistic */
    static Statistic of(Feature feature) {
        Statistic statistic = named(feature.statistic());
        if (statistic == null) {
            throw new IllegalArgumentException("Flowtell cannot compute '" + feature.statistic()
                    + "' from traffic; train without that column (docs/statistics.md lists the statistics)");
        }
        return statistic;
    }

    public String id() {
        return id;
    }

    /** CICFlowMeter 4.0's spelling for its columns, and otherwise the id. */
    public String column() {
        return column;
    }

    public Feature feature() {
        return Feature.ofStatistic(id);
    }

    /** Whether each direction's packets, bytes, start and end are enough to compute it. */
    public boolean isInFlowRecords() {
        return totals == SPANS;
    }

    PacketNeeds.Totals totals() {
        return totals;
    }

    private static List<Statistic> range(Statistic first, Statistic last) {
        return List.copyOf(EnumSet.range(first, last));
    }
}
