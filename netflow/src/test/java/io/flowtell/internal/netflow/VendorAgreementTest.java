package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.ExportCounter.MALFORMED_DATAGRAMS;
import static io.flowtell.internal.netflow.Messages.frame;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.netflow.Collected.Seen;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real exporters' datagrams, beside what tshark reads in them. Each device is an exporter of its own. */
class VendorAgreementTest {
    private static final Pattern FIELD = Pattern.compile(
            "<field name=\"([^\"]*)\"(?: showname=\"([^\"]*)\")?.*? show=\"([^\"]*)\"(?: value=\"([^\"]*)\")?");

    @Test
    void everyRecordIsWhatTsharkReads(@TempDir Path folder) throws IOException {
        List<TestPacket> packets = new ArrayList<>();
        List<String> devices = new ArrayList<>();
        for (Path file : templatesFirst()) {
            String device = file.getFileName().toString().replaceAll("_(opt)?(tpl|data).*|\\.dat", "");
            if (!devices.contains(device)) {
                devices.add(device);
            }
            int number = devices.indexOf(device) + 1;
            for (byte[] message : messages(Files.readAllBytes(file))) {
                packets.add(frame(Headers.ip(
                        "192.0.2." + number, "198.51.100.1", 17, Headers.udp(50_000 + number, 2055, message))));
            }
        }
        // tshark gives up at H3C's two bytes of element 43, which neither of us needs, so its copy has an unassigned
        // one.
        String bytes = new String(Captures.pcap(packets), StandardCharsets.ISO_8859_1)
                .replace("\0Y\0\1\0+\0\2", "\0Y\0\1\177+\0\2");
        Path capture = Files.writeString(folder.resolve("export.pcap"), bytes, StandardCharsets.ISO_8859_1);
        List<String> expected = new ArrayList<>();
        for (Map<String, String> record : tsharkRecords(capture)) {
            expected.addAll(directions(record));
        }

        Collected out = new Collected().drain(new CapturedExport(new MemorySource(packets)));

        assertThat(out.records).map(Seen::counts).hasSizeGreaterThan(400).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(out.count(MALFORMED_DATAGRAMS)).isZero();
        assertThat(out.count(ExportCounter.DATAGRAMS)).isEqualTo(packets.size());
    }

    private static List<Path> templatesFirst() throws IOException {
        try (Stream<Path> files = Files.list(TestData.publicData("formats/netflow"))) {
            return files.filter(file -> file.toString().endsWith(".dat"))
                    .sorted(Comparator.comparing((Path file) ->
                                    !file.getFileName().toString().contains("tpl"))
                            .thenComparing(Path::toString))
                    .toList();
        }
    }

    /** Two files hold several messages, and tshark reads one a datagram. */
    private static List<byte[]> messages(byte[] file) {
        List<byte[]> messages = new ArrayList<>();
        ByteBuffer bytes = ByteBuffer.wrap(file);
        for (int at = 0; at < file.length; at += messages.getLast().length) {
            int size = bytes.getChar(at + 2);
            int length = switch (bytes.getChar(at)) {
                case 5 -> 24 + 48 * size;
                case 10 -> size;
                default -> file.length - at;
            };
            messages.add(Arrays.copyOfRange(file, at, at + length));
        }
        return messages;
    }

    /** Each record's first value of each field, with its datagram's sampling rate if that is NetFlow v5's. */
    private static List<Map<String, String>> tsharkRecords(Path capture) {
        List<Map<String, String>> records = new ArrayList<>();
        Map<String, String> record = new HashMap<>();
        String rate = "0";
        for (String line : TestData.run(
                "tshark", "-r", capture.toString(), "-o", "cflow.max_template_fields:0", "-J", "cflow", "-T", "pdml")) {
            Matcher field = FIELD.matcher(line);
            if (line.contains("<packet>")) {
                rate = "0";
                record = new HashMap<>();
            }
            if (!field.find()) {
                continue;
            }
            if (field.group(1).isEmpty() && field.group(3).matches("Flow \\d+( .*)?|pdu \\d+/\\d+")) {
                record = new HashMap<>(Map.of("rate", rate));
                records.add(record);
            } else if (field.group(1).equals("cflow.samplerate")) {
                rate = field.group(3);
            } else {
                boolean reverse = String.valueOf(field.group(2)).contains("Reverse Type");
                record.putIfAbsent(field.group(1).replace("cflow.", reverse ? "reverse_" : ""), field.group(3));
            }
        }
        return records;
    }

    private static List<String> directions(Map<String, String> record) {
        boolean ipv4 = !(first(record, "srcaddr") + first(record, "dstaddr")).matches("[0.]*");
        String source = first(record, ipv4 ? "srcaddr" : "srcaddrv6");
        String destination = first(record, ipv4 ? "dstaddr" : "dstaddrv6");
        if ((source + destination).matches("[0:]*")) {
            return new ArrayList<>();
        }
        String protocol = first(record, "protocol");
        boolean ports = protocol.equals("6") || protocol.equals("17");
        source = endpoint(source, ports ? first(record, "srcport") : "0");
        destination = endpoint(destination, ports ? first(record, "dstport") : "0");
        long rate = Math.max(1, Long.parseLong(first(record, "sampling_interval", "rate")));
        boolean byRole = record.containsKey("initiator_octets");
        List<String> directions = new ArrayList<>();
        add(
                directions,
                source + " " + destination + " " + protocol,
                rate,
                byRole ? first(record, "initiator_packets") : first(record, "packets", "permanent_packets"),
                byRole ? first(record, "initiator_octets") : first(record, "octets", "permanent_octets"));
        add(
                directions,
                destination + " " + source + " " + protocol,
                rate,
                first(record, "responder_packets", "reverse_packets", "reverse_permanent_packets"),
                byRole
                        ? first(record, "responder_octets")
                        : first(record, "reverse_octets", "reverse_permanent_octets"));
        return directions;
    }

    private static void add(List<String> directions, String tuple, long rate, String packets, String octets) {
        long bytes = Long.parseLong(octets) * rate;
        if (bytes > 0) {
            directions.add(tuple + " "
                    + (packets.equals("0") ? Math.ceilDiv(bytes, 1500) : Long.parseLong(packets) * rate) + " " + bytes);
        }
    }

    private static String first(Map<String, String> record, String... names) {
        return Stream.of(names)
                .filter(record::containsKey)
                .map(record::get)
                .findFirst()
                .orElse("0");
    }

    private static String endpoint(String address, String port) {
        String host = InetAddress.ofLiteral(address).getHostAddress();
        return (address.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
