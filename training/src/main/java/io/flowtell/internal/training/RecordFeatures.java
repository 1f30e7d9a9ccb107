package io.flowtell.internal.training;

import static io.flowtell.internal.encoder.Statistic.CIC;
import static io.flowtell.internal.encoder.Statistic.DST_PORT;
import static io.flowtell.internal.encoder.Statistic.FLOW_BYTES_S;
import static io.flowtell.internal.encoder.Statistic.FLOW_DURATION;
import static io.flowtell.internal.encoder.Statistic.FLOW_IAT_MAX;
import static io.flowtell.internal.encoder.Statistic.FLOW_IAT_MEAN;
import static io.flowtell.internal.encoder.Statistic.FLOW_IAT_MIN;
import static io.flowtell.internal.encoder.Statistic.FLOW_IAT_STD;
import static io.flowtell.internal.encoder.Statistic.FLOW_PACKETS_S;
import static io.flowtell.internal.encoder.Statistic.IP_BYTES_S;
import static io.flowtell.internal.encoder.Statistic.NETFLOW_SET_1;
import static io.flowtell.internal.encoder.Statistic.NETFLOW_SET_2;
import static io.flowtell.internal.encoder.Statistic.NETFLOW_SET_3;
import static io.flowtell.internal.encoder.Statistic.NETFLOW_SET_4;
import static io.flowtell.internal.encoder.Statistic.PACKET_LENGTH_MAX;
import static io.flowtell.internal.encoder.Statistic.PACKET_LENGTH_MEAN;
import static io.flowtell.internal.encoder.Statistic.PACKET_LENGTH_MIN;
import static io.flowtell.internal.encoder.Statistic.PACKET_LENGTH_STD;
import static io.flowtell.internal.encoder.Statistic.PROTOCOL;
import static io.flowtell.internal.encoder.Statistic.SRC_PORT;
import static io.flowtell.internal.encoder.Statistic.TOTAL_BWD_PACKETS;
import static io.flowtell.internal.encoder.Statistic.TOTAL_FWD_PACKET;
import static io.flowtell.internal.encoder.Statistic.TOTAL_LENGTH_OF_BWD_PACKET;
import static io.flowtell.internal.encoder.Statistic.TOTAL_LENGTH_OF_FWD_PACKET;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.tables.ColumnIds;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The named choices of statistics to train on. */
public final class RecordFeatures {
    public static final String TWO_PHASE = "netflow";
    public static final String MEDOIDS = "medoids";

    public static final String COUNTERS = "counters";

    /** What stands in for a counter in a table that lacks it: CICFlowMeter's payload bytes, and ISCXFlowMeter's spellings. */
    private static final Map<Statistic, List<String>> STAND_INS = Map.of(
            FLOW_DURATION, List.of("duration"),
            FLOW_PACKETS_S, List.of("flowpktspersecond"),
            IP_BYTES_S, List.of(FLOW_BYTES_S.id(), "flowbytespersecond"));

    private static final Map<String, List<Statistic>> SETS = Map.of(
            COUNTERS,
            Statistic.COUNTERS,
            "set1",
            NETFLOW_SET_1,
            "set2",
            NETFLOW_SET_2,
            "set3",
            NETFLOW_SET_3,
            "set4",
            NETFLOW_SET_4,
            TWO_PHASE,
            Stream.concat(NETFLOW_SET_3.stream(), Stream.of(PROTOCOL)).toList(),
            "cic",
            CIC.stream()
                    .filter(statistic -> statistic != SRC_PORT && statistic != DST_PORT)
                    .toList(),
            MEDOIDS,
            List.of(
                    FLOW_DURATION,
                    TOTAL_FWD_PACKET,
                    TOTAL_BWD_PACKETS,
                    TOTAL_LENGTH_OF_FWD_PACKET,
                    TOTAL_LENGTH_OF_BWD_PACKET,
                    PACKET_LENGTH_MIN,
                    PACKET_LENGTH_MAX,
                    PACKET_LENGTH_MEAN,
                    PACKET_LENGTH_STD,
                    FLOW_IAT_MIN,
                    FLOW_IAT_MAX,
                    FLOW_IAT_MEAN,
                    FLOW_IAT_STD));

    private RecordFeatures() {}

    /** Whether it names a set or a statistic that captures give. */
    public static boolean isKnown(String name) {
        return SETS.containsKey(ColumnIds.of(name)) || Statistic.named(ColumnIds.of(name)) != null;
    }

    /** From the names of sets, statistics or a table's columns, in any of their spellings. */
    public static FeatureSet of(List<String> names) {
        List<String> ids = names.stream().map(ColumnIds::of).toList();
        List<Feature> features = ids.stream()
                .flatMap(id -> SETS.containsKey(id)
                        ? Statistic.features(SETS.get(id)).stream()
                        : Stream.of(Feature.ofStatistic(id)))
                .distinct()
                .toList();
        return new FeatureSet(SETS.keySet().containsAll(ids) ? String.join("_", ids) : "statistics", features);
    }

    /** Every statistic that measures something, or only those that flow records have. */
    public static FeatureSet all(boolean ofFlowRecords) {
        return new FeatureSet(
                "statistics",
                measures(Statistic.features(Stream.of(Statistic.values())
                        .filter(statistic -> !ofFlowRecords || statistic.isInFlowRecords())
                        .toList())));
    }

    /** The counters, or their stand-ins, whose ids are given. */
    static FeatureSet countersAmong(Predicate<String> given) {
        return new FeatureSet(
                COUNTERS,
                Statistic.COUNTERS.stream()
                        .flatMap(counter -> Stream.concat(
                                        Stream.of(counter.id()), STAND_INS.getOrDefault(counter, List.of()).stream())
                                .filter(given)
                                .limit(1))
                        .map(Feature::ofStatistic)
                        .toList());
    }

    /** Those that measure something. A port or a protocol is a name, between two of which there is no distance. */
    static List<Feature> measures(List<Feature> features) {
        Set<Feature> names = new HashSet<>(Statistic.features(NETFLOW_SET_1));
        names.addAll(Statistic.features(NETFLOW_SET_2));
        return features.stream().filter(feature -> !names.contains(feature)).toList();
    }
}
