package io.flowtell.internal.tables;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a column its id, which is the same for every spelling of one of CICFlowMeter's. */
public final class ColumnIds {
    static final String PROTOCOL = "protocol";

    private static final Pattern OTHER_CHARACTERS = Pattern.compile("[^\\p{L}\\p{N}]+");

    /** Words as version 4.0 has them, for their short forms in CSE-CIC-IDS2018, InSDN and the Python cicflowmeter. */
    private static final Map<String, String> WORDS = Map.of(
            "pkt",
            "packet",
            "pkts",
            "packets",
            "byts",
            "bytes",
            "len",
            "length",
            "cnt",
            "count",
            "tot",
            "total",
            "var",
            "variance",
            "seg",
            "segment",
            "blk",
            "bulk",
            "b",
            "bulk");

    /** The ids of version 4.0's features, each with the spellings that those words do not explain. */
    private static final String FEATURES = """
            flow_duration
            total_fwd_packet total_fwd_packets
            total_bwd_packets total_backward_packets
            total_length_of_fwd_packet total_length_of_fwd_packets totlen_fwd_pkts fwd_packets_length_total
            total_length_of_bwd_packet total_length_of_bwd_packets totlen_bwd_pkts bwd_packets_length_total
            flow_bytes_s
            flow_packets_s
            packet_length_min min_packet_length
            packet_length_max max_packet_length
            packet_length_variance
            cwr_flag_count cwe_flag_count
            down_up_ratio
            average_packet_size pkt_size_avg avg_packet_size
            fwd_header_length fwd_header_length_1
            bwd_header_length
            fwd_init_win_bytes init_win_bytes_forward init_fwd_win_byts
            bwd_init_win_bytes init_win_bytes_backward init_bwd_win_byts
            fwd_act_data_pkts act_data_pkt_fwd
            fwd_seg_size_min min_seg_size_forward
            """;

    private static final String EACH_WAY = """
            *_iat_total
            *_psh_flags
            *_urg_flags
            *_packets_s
            *_segment_size_avg avg_*_segment_size
            *_bytes_bulk_avg *_avg_bytes_bulk
            *_packet_bulk_avg *_avg_packets_bulk *_pkts_b_avg
            *_bulk_rate_avg *_avg_bulk_rate
            subflow_*_packets
            subflow_*_bytes
            """;

    private static final Map<String, String> CIC_FLOW_METER = spellings();

    private ColumnIds() {}

    /** Empty if the heading has no letter or digit. */
    public static String of(String heading) {
        String id = OTHER_CHARACTERS
                .matcher(Normalizer.normalize(heading, Normalizer.Form.NFC).toLowerCase(Locale.ROOT))
                .replaceAll(" ")
                .strip()
                .replace(' ', '_');
        TableColumn column = TableColumn.headed(id);
        if (column == null) {
            return CIC_FLOW_METER.getOrDefault(inFull(id), id);
        }
        return switch (column) {
            case PROTO -> PROTOCOL;
            case SRC_IP, SRC_PORT, DST_IP, DST_PORT -> column.key();
            default -> id;
        };
    }

    static boolean isCicFlowMeterFeature(String id) {
        return CIC_FLOW_METER.containsKey(inFull(id));
    }

    private static String inFull(String id) {
        return Arrays.stream(id.split("_", -1))
                .map(word -> WORDS.getOrDefault(word, word))
                .collect(Collectors.joining());
    }

    private static Map<String, String> spellings() {
        List<String> lines = new ArrayList<>((FEATURES + EACH_WAY.replace("*", "fwd") + EACH_WAY.replace("*", "bwd"))
                .lines()
                .toList());
        for (String measure : List.of(
                "packet_length",
                "fwd_packet_length",
                "bwd_packet_length",
                "flow_iat",
                "fwd_iat",
                "bwd_iat",
                "active",
                "idle")) {
            Stream.of("_min", "_max", "_mean", "_std").forEach(summary -> lines.add(measure + summary));
        }
        Stream.of("fin", "syn", "rst", "psh", "ack", "urg", "ece").forEach(flag -> lines.add(flag + "_flag_count"));
        Map<String, String> ids = new HashMap<>();
        for (String line : lines) {
            String[] names = line.split(" ", -1);
            for (String name : names) {
                ids.put(inFull(name), names[0]);
            }
        }
        return ids;
    }
}
