package io.flowtell.internal.labels;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.TsharkTuples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Both read one file, which holds the innermost IP packets of many captures: the first 40 of each direction of a 5-tuple. */
class NamesAgreeWithTsharkTest {
    @TempDir
    Path folder;

    @Test
    void onPublicCaptures() throws IOException {
        compare(TestData.publicData("protocols/pcap"), "", 0.98);
    }

    @Test
    void onOurOwnCaptures() throws IOException {
        compare(TestData.testdata(""), "-whole.pcap", 1);
    }

    private void compare(Path captures, String suffix, double leastShare) throws IOException {
        List<TestPacket> packets = merge(captures, suffix);
        Path merged = Files.write(folder.resolve("merged.pcap"), Captures.pcap(packets));
        String field = "tls.handshake.extensions_server_name";
        Map<String, Set<String>> theirs = new HashMap<>();
        for (String line : TestData.run(
                "tshark",
                "-n",
                "-r",
                merged.toString(),
                "-Y" + field + " && !dtls",
                "-otcp.reassemble_out_of_order:TRUE",
                "-Tfields",
                "-Eoccurrence=f",
                "-eframe.number",
                "-e" + field)) {
            String[] fields = line.split("\t", -1);
            String name = HostNames.normalise(fields[1]);
            if (name != null) {
                Packet packet = packets.get(Integer.parseInt(fields[0]) - 1).decode();
                String tuple = TsharkTuples.tuple(
                        packet.protocol(),
                        Headers.endpoint(packet.isIpv6(), packet.sourceHigh(), packet.sourceLow(), packet.sourcePort()),
                        Headers.endpoint(
                                packet.isIpv6(),
                                packet.destinationHigh(),
                                packet.destinationLow(),
                                packet.destinationPort()));
                theirs.computeIfAbsent(tuple, _ -> new HashSet<>()).add(name);
            }
        }
        Map<String, Set<String>> ours = new NameRun(packets).helloNamesByTuple;
        List<String> missed = new ArrayList<>();
        List<String> different = new ArrayList<>();
        theirs.forEach((tuple, names) -> {
            Set<String> found = ours.getOrDefault(tuple, Set.of());
            Sets.difference(names, found).forEach(name -> missed.add(tuple + " " + name));
            Sets.difference(found, names).forEach(name -> different.add(tuple + " " + name));
        });
        int pairs = theirs.values().stream().mapToInt(Set::size).sum();
        System.out.printf(
                "tshark's pairs %d, missed %s, tuples that only we name %d%n",
                pairs, missed, Sets.difference(ours.keySet(), theirs.keySet()).size());
        assertThat(pairs).isPositive();
        assertThat(different).isEmpty();
        assertThat(pairs - missed.size()).isGreaterThanOrEqualTo((int) Math.ceil(leastShare * pairs));
    }

    private static List<TestPacket> merge(Path captures, String suffix) throws IOException {
        List<TestPacket> merged = new ArrayList<>();
        PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
        Map<Tuple, Path> owners = new HashMap<>();
        Map<Tuple, Integer> counts = new HashMap<>();
        for (CaptureInput input : CaptureInput.expand(List.of(captures))) {
            Path file = input.path();
            for (TestPacket frame : file.toString().endsWith(suffix) ? Captures.read(file) : List.<TestPacket>of()) {
                Packet packet = decoder.packet();
                if (decoder.decode(frame.frame()) != null || packet.sourcePort() == 0) {
                    continue;
                }
                Tuple tuple = new Tuple();
                tuple.set(packet);
                if (owners.computeIfAbsent(tuple.undirected(), _ -> file).equals(file)
                        && counts.merge(tuple, 1, Integer::sum) <= 40) {
                    byte[] ip = Arrays.copyOfRange(frame.bytes(), packet.ipOffset(), frame.bytes().length);
                    merged.add(new TestPacket(
                            Conversation.START_NS + 1000L * merged.size(),
                            LinkType.RAW,
                            ip,
                            frame.wireLength() - packet.ipOffset()));
                }
            }
        }
        return merged;
    }
}
