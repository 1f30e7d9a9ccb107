package io.flowtell.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.inference.Validation;
import io.flowtell.internal.netflow.JsonRecordFiles;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictFormat;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictOutput;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Invented flow records as goflow2 prints them, in the order of their arrival. */
final class Exports {
    private static final long MILLI = 1_000_000;

    /** Its time is that of the record's arrival, as when goflow2 publishes it at once. */
    record Message(long timeMs, String json) {}

    private record Half(
            long arrivalNs,
            long startNs,
            long endNs,
            int exporter,
            String protocol,
            String from,
            int fromPort,
            String to,
            int toPort,
            long packets,
            long bytes) {}

    private Exports() {}

    /**
     * Nine flows in ten have both directions, of which the second comes up to 2 s after the first; a few come too late to be paired, or
     * come again. They arrive over so long, and ended an hour ago.
     */
    static Stream<Message> of(long seed, int records, Duration span) {
        Random random = new Random(seed);
        long firstMs = System.currentTimeMillis() - span.plusHours(1).toMillis();
        List<Half> halves = new ArrayList<>();
        for (int flow = 0; halves.size() < records; flow++) {
            long arrivalNs = (firstMs + random.nextLong(span.toMillis())) * MILLI + flow % MILLI;
            int host = random.nextInt(1 + records / 100);
            boolean ipv6 = host % 5 == 0;
            String client = ipv6 ? "2001:db8::%x".formatted(host + 1) : "10.0." + host / 250 + "." + host % 250;
            String server = (ipv6 ? "2001:db8:80::" : "192.0.2.") + random.nextInt(1, 200);
            Half request = half(
                    random,
                    arrivalNs,
                    random.nextInt(3),
                    random.nextInt(4) == 0 ? "UDP" : "TCP",
                    client,
                    32_768 + flow % 28_000,
                    server,
                    random.nextBoolean() ? 443 : 53);
            halves.add(request);
            int kind = random.nextInt(100);
            long laterNs = arrivalNs + MILLI * (kind == 0 ? 70_000 : random.nextInt(1, 2000));
            if (kind < 90) {
                halves.add(half(
                        random,
                        laterNs,
                        request.exporter,
                        request.protocol,
                        server,
                        request.toPort,
                        client,
                        request.fromPort));
            } else if (kind == 90) {
                halves.add(half(
                        random,
                        laterNs,
                        request.exporter,
                        request.protocol,
                        client,
                        request.fromPort,
                        server,
                        request.toPort));
            }
        }
        return halves.stream()
                .limit(records)
                .sorted(Comparator.comparingLong(Half::arrivalNs))
                .map(half -> new Message(half.arrivalNs / MILLI, json(half)));
    }

    /** The rows of one process that reads these messages from a file, with --at-end. */
    static List<String> rowsOfOneProcess(Model model, Path file) throws IOException {
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        VerdictOutput output =
                new VerdictOutput(new VerdictNames(model), VerdictFormat.JSONL, true, Channels.newChannel(rows));
        try (Pipeline pipeline =
                        Pipeline.classifying(model, PipelineSettings.defaults().withWorkers(0), output::newSink);
                JsonRecordFiles records = new JsonRecordFiles(List.of(file), _ -> {})) {
            pipeline.run(records);
        }
        return rows.toString(UTF_8).lines().toList();
    }

    /** Of stumps on every feature, so that a row's confidence shows a wrong pair or a wrong window. */
    static Model model(int windowLength) {
        List<Feature> features = Feature.window(Statistic.features(Statistic.COUNTERS), windowLength);
        Random random = new Random(1);
        List<Tree> stumps = new ArrayList<>();
        for (int feature = 0; feature < features.size(); feature++) {
            for (float threshold = 1; threshold < 1e8f; threshold *= 8) {
                stumps.add(
                        new Tree(1, List.of(new Tree.Split(feature, threshold, MissingRule.NAN_LEFT, 1)), new float[] {
                            0, random.nextFloat(-0.2f, 0.2f)
                        }));
            }
        }
        Classifier classifier = new Classifier("stumps", features, new TreeEnsemble(2, features.size(), stumps), 1);
        return new Model(
                List.of("one", "other"),
                FlowRules.FOR_WINDOWS,
                true,
                List.of(classifier),
                Validation.none("none", 2, List.of()));
    }

    private static Half half(
            Random random,
            long arrivalNs,
            int exporter,
            String protocol,
            String from,
            int fromPort,
            String to,
            int toPort) {
        long packets = 1 + (long) Math.exp(random.nextGaussian(1.5, 1.5));
        long endNs = (arrivalNs / MILLI - random.nextInt(1000, 4000)) * MILLI;
        return new Half(
                arrivalNs,
                endNs - MILLI * random.nextInt(1 << random.nextInt(15)),
                endNs,
                exporter,
                protocol,
                from,
                fromPort,
                to,
                toPort,
                packets,
                packets * random.nextInt(52, 1400));
    }

    /** With all of goflow2's default fields, since parsing them is much of the work. */
    private static String json(Half half) {
        return """
                {"type":"NETFLOW_V9","time_received_ns":%d,"sequence_num":7,"sampling_rate":0,"sampler_address":"198.51.100.%d",\
                "time_flow_start_ns":%d,"time_flow_end_ns":%d,"bytes":%d,"packets":%d,"src_addr":"%s","dst_addr":"%s","etype":"%s","proto":"%s",\
                "src_port":%d,"dst_port":%d,"in_if":1,"out_if":2,"src_mac":"00:00:00:00:00:00","dst_mac":"00:00:00:00:00:00","src_vlan":0,"dst_vlan":0,\
                "vlan_id":0,"ip_tos":0,"forwarding_status":0,"ip_ttl":0,"ip_flags":0,"tcp_flags":27,"icmp_type":0,"icmp_code":0,"ipv6_flow_label":0,\
                "fragment_id":0,"fragment_offset":0,"src_as":0,"dst_as":0,"next_hop":"","next_hop_as":0,"src_net":"0.0.0.0/0","dst_net":"0.0.0.0/0",\
                "bgp_next_hop":"","bgp_communities":[],"as_path":[],"mpls_ttl":[],"mpls_label":[],"mpls_ip":[],"observation_domain_id":0,\
                "observation_point_id":0}""".formatted(
                        half.arrivalNs,
                        half.exporter,
                        half.startNs,
                        half.endNs,
                        half.bytes,
                        half.packets,
                        half.from,
                        half.to,
                        half.from.contains(":") ? "IPv6" : "IPv4",
                        half.protocol,
                        half.fromPort,
                        half.toPort);
    }
}
