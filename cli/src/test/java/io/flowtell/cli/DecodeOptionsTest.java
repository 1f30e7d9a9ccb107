package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecodeOptionsTest {
    private static final String INNER = "192.0.2.1";
    private static final String OUTER = "198.51.100.1";

    @TempDir
    Path folder;

    private Path capture;

    /** One 5-tuple in two VXLAN segments. */
    @BeforeEach
    void writeCapture() throws IOException {
        capture = Files.write(folder.resolve("a"), Captures.pcap(Traffic.interleave(inSegment(1), inSegment(2))));
    }

    @Test
    void classifyTakesTheInnerFlowUnlessToldOtherwise() {
        assertThat(clients()).containsExactly(INNER);
        assertThat(clients("--keep-tunnels")).containsExactly(OUTER);
        assertThat(clients("--separate-segments")).containsExactly(INNER, INNER);
    }

    @Test
    void featuresCanKeepTunnels() {
        assertThat(flowtell("features", "--set", "nprint", capture).out())
                .contains(INNER)
                .doesNotContain(OUTER);
        assertThat(flowtell("features", "--set", "nprint", capture, "--keep-tunnels")
                        .out())
                .contains(OUTER)
                .doesNotContain(INNER);
    }

    @Test
    void aModelKeepsTheOptionsItWasTrainedWith() throws IOException {
        assertThat(clients("-m", train("--keep-tunnels"))).containsExactly(OUTER);
        assertThat(clients("-m", train("--separate-segments"))).containsExactly(INNER, INNER);
    }

    private Path train(String option) throws IOException {
        Path data = folder.resolve("data" + option);
        for (String label : List.of("dns", "ntp")) {
            Files.copy(
                    testdata("test/" + label + "/" + label + "-3.pcap"),
                    Files.createDirectories(data.resolve(label)).resolve("a"));
        }
        Path model = folder.resolve("model");
        flowtell("train", data, "-o", model, "--features", "proto", option).succeeded();
        return model;
    }

    private List<String> clients(Object... options) {
        return flowtell(Stream.concat(Stream.of("classify", capture, "-o", "-"), Stream.of(options))
                        .toArray())
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .map(row -> row.split(",", -1)[1])
                .toList();
    }

    private static Conversation inSegment(int id) {
        byte[] vxlan = Headers.hex("08000000 %06x00".formatted(id));
        return Conversation.udp()
                .over(ip -> Headers.ethernet(Headers.ip(
                        OUTER,
                        "198.51.100.2",
                        17,
                        Headers.udp(50_000, 4789, Headers.join(vxlan, Headers.ethernet(ip))))))
                .data(30);
    }
}
