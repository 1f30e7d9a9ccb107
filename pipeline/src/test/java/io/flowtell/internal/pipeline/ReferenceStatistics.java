package io.flowtell.internal.pipeline;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The statistics of one record, by column name, computed plainly from all its packets. */
final class ReferenceStatistics {
    private static final List<String> FLAGS = List.of("FIN", "SYN", "RST", "PSH", "ACK", "URG", "ECE", "CWR");

    final Map<String, Double> values = new HashMap<>();

    private final List<SeenPacket> all;
    private final double seconds;

    ReferenceStatistics(List<SeenPacket> all, String client) {
        this.all = all;
        List<SeenPacket> forward =
                all.stream().filter(packet -> packet.sender().equals(client)).toList();
        List<SeenPacket> backward =
                all.stream().filter(packet -> !packet.sender().equals(client)).toList();
        seconds = span(all) / 1e6;
        direction("Fwd", forward);
        direction("Bwd", backward);
        netflow("tx_", forward);
        netflow("rx_", backward);
        put("Total Fwd Packet", forward.size());
        put("Total Bwd packets", backward.size());
        put("FWD Init Win Bytes", forward.isEmpty() ? 0 : forward.getFirst().window());
        put("Bwd Init Win Bytes", backward.isEmpty() ? 0 : backward.getFirst().window());
        put("Fwd Act Data Pkts", withData(forward).size());
        put(
                "Fwd Seg Size Min",
                forward.stream().mapToInt(SeenPacket::header).min().orElse(0));
        put("Down/Up Ratio", divide(backward.size(), forward.size()));
        put("Flow Duration", span(all));
        put("Flow Bytes/s", divide(sum(all, SeenPacket::payload), seconds));
        put("Flow Packets/s", divide(all.size(), seconds));
        put("Average Packet Size", sum(all, SeenPacket::payload) / all.size());
        summary("Flow IAT", gaps(all));
        put("Packet Length Variance", summary("Packet Length", lengths(all)));
        FLAGS.forEach(flag -> put(flag + " Flag Count", flagged(all, flag)));
        summary("Idle", Arrays.stream(gaps(all)).filter(gap -> gap > 5e6).toArray());
        List<List<SeenPacket>> periods = split(all, (last, next) -> next.micros() - last.micros() > 5_000_000);
        summary(
                "Active",
                periods.stream()
                        .limit(periods.size() - 1)
                        .mapToDouble(ReferenceStatistics::span)
                        .filter(span -> span > 0)
                        .toArray());
    }

    private void direction(String name, List<SeenPacket> packets) {
        double bytes = sum(packets, SeenPacket::payload);
        put("Total Length of " + name + " Packet", bytes);
        summary(name + " Packet Length", lengths(packets));
        summary(name + " IAT", gaps(packets));
        put(name + " IAT Total", span(packets));
        put(name + " PSH Flags", flagged(packets, "PSH"));
        put(name + " URG Flags", flagged(packets, "URG"));
        put(name + " Header Length", sum(packets, SeenPacket::header));
        put(name + " Packets/s", divide(packets.size(), seconds));
        put(name + " Segment Size Avg", divide(bytes, packets.size()));
        int subflows = split(all, ReferenceStatistics::isPause).size();
        put("Subflow " + name + " Packets", divide(packets.size(), subflows));
        put("Subflow " + name + " Bytes", bytes / subflows);
        List<List<SeenPacket>> bulks =
                split(
                                withData(all),
                                (last, next) ->
                                        isPause(last, next) || !last.sender().equals(next.sender()))
                        .stream()
                        .filter(run -> run.size() >= 4 && packets.contains(run.getFirst()))
                        .toList();
        List<SeenPacket> inBulks = bulks.stream().flatMap(List::stream).toList();
        put(name + " Bytes/Bulk Avg", divide(sum(inBulks, SeenPacket::payload), bulks.size()));
        put(name + " Packet/Bulk Avg", divide(inBulks.size(), bulks.size()));
        put(
                name + " Bulk Rate Avg",
                divide(sum(inBulks, SeenPacket::payload), sum(bulks, ReferenceStatistics::span) / 1e6));
    }

    private void netflow(String prefix, List<SeenPacket> packets) {
        long millis = packets.isEmpty()
                ? 0
                : packets.getLast().micros() / 1000 - packets.getFirst().micros() / 1000;
        double duration = (double) millis / 1000;
        double bytes = sum(packets, SeenPacket::ipLength);
        put(prefix + "bytes", bytes);
        put(prefix + "packets", packets.size());
        put(prefix + "bps", divide(8 * bytes, duration));
        put(prefix + "pps", divide(packets.size(), duration));
        put(prefix + "bpp", divide(bytes, packets.size()));
        put(prefix + "duration", duration);
    }

    /** Returns the variance. */
    private double summary(String name, double[] sample) {
        double mean = Arrays.stream(sample).average().orElse(0);
        double variance = divide(
                Arrays.stream(sample)
                        .map(value -> (value - mean) * (value - mean))
                        .sum(),
                sample.length - 1);
        put(name + " Mean", mean);
        put(name + " Std", Math.sqrt(variance));
        put(name + " Max", Arrays.stream(sample).max().orElse(0));
        put(name + " Min", Arrays.stream(sample).min().orElse(0));
        return variance;
    }

    private void put(String column, double value) {
        values.put(column, value);
    }

    private static List<List<SeenPacket>> split(List<SeenPacket> packets, BiPredicate<SeenPacket, SeenPacket> between) {
        List<List<SeenPacket>> runs = new ArrayList<>();
        for (SeenPacket packet : packets) {
            if (runs.isEmpty() || between.test(runs.getLast().getLast(), packet)) {
                runs.add(new ArrayList<>());
            }
            runs.getLast().add(packet);
        }
        return runs;
    }

    private static boolean isPause(SeenPacket last, SeenPacket next) {
        return next.micros() - last.micros() > 1_000_000;
    }

    private static List<SeenPacket> withData(List<SeenPacket> packets) {
        return packets.stream().filter(packet -> packet.payload() > 0).toList();
    }

    private static double flagged(List<SeenPacket> packets, String flag) {
        return sum(packets, packet -> (packet.flags() >> FLAGS.indexOf(flag)) & 1);
    }

    private static double[] lengths(List<SeenPacket> packets) {
        return packets.stream().mapToDouble(SeenPacket::payload).toArray();
    }

    private static double[] gaps(List<SeenPacket> packets) {
        return IntStream.range(1, packets.size())
                .mapToDouble(i -> span(packets.subList(i - 1, i + 1)))
                .toArray();
    }

    private static double span(List<SeenPacket> packets) {
        return packets.isEmpty()
                ? 0
                : (double) (packets.getLast().micros() - packets.getFirst().micros());
    }

    private static <T> double sum(List<T> items, ToDoubleFunction<T> value) {
        return items.stream().mapToDouble(value).sum();
    }

    private static double divide(double dividend, double divisor) {
        return divisor <= 0 ? 0 : dividend / divisor;
    }
}
