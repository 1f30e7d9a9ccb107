package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Live runs on flow records, with a model of windows. Everything is sent on loopback. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LiveWindowsIT {
    @TempDir
    Path folder;

    @Test
    void pollsAControllerThatIsAwayAtFirst() throws Exception {
        Path rows = folder.resolve("rows.jsonl");
        Path state = folder.resolve("state");
        try (MockController controller = new MockController();
                FlowExportRig rig = new FlowExportRig()) {
            controller.away = true;
            FlowExportRig.Started run = rig.start(
                    Run.LAUNCHER,
                    "classify",
                    "-m",
                    WindowModel.write(folder.resolve("m")),
                    controller.url(),
                    "--poll",
                    "100ms",
                    "-o",
                    rows,
                    "--at-end",
                    "--metrics",
                    0,
                    "--state",
                    state);
            URI health = URI.create("http://127.0.0.1:" + run.await("serving .* port (\\d+)") + "/health");
            while (status(health) == 200) {
                Thread.sleep(20);
            }
            controller.away = false;
            while (controller.replies() < 5) {
                Thread.sleep(20);
            }
            assertThat(status(health)).isEqualTo(200);
            assertThat(run.stop())
                    .contains("failed_polls")
                    .containsOnlyOnce("answers again")
                    .doesNotContain("secret");
        }

        assertThat(FlowExportRig.columns(Files.readString(rows), "label", "duration", "src_bytes", "dst_bytes"))
                .containsExactly("early,15.0,200,3000", "early,15.0,200,3000", "later,15.0,200,3000");
        assertThat(flowtell("lookup", "--state", state).succeeded().out()).contains("10.0.0.1", "later");
    }

    @Test
    void givesEachClientOfAnExporterItsHistory() throws Exception {
        Path rows = folder.resolve("rows.jsonl");
        try (FlowExportRig rig = new FlowExportRig()) {
            FlowExportRig.Started run = rig.start(
                    Run.LAUNCHER,
                    "classify",
                    "-m",
                    WindowModel.write(folder.resolve("m")),
                    "--listen",
                    "udp://127.0.0.1:0",
                    "-o",
                    rows);
            flowtell(
                            "classify",
                            testdata("train/dns"),
                            "-o",
                            "ipfix://127.0.0.1:" + run.await("listening on udp://127.0.0.1:(\\d+)"))
                    .succeeded();
            run.stop();
        }

        Map<String, Long> early = FlowExportRig.columns(Files.readString(rows), "label", "src_ip").stream()
                .filter(row -> row.startsWith("early"))
                .collect(Collectors.groupingBy(row -> row, Collectors.counting()));
        assertThat(early.values()).contains(2L).allMatch(count -> count <= 2);
        assertThat(rows).content().contains("later");
    }

    @Test
    void aCaptureLoadsNothingOfTheController() throws Exception {
        Path log = folder.resolve("classes.log");
        try (FlowExportRig rig = new FlowExportRig()) {
            FlowExportRig.Started run = rig.start(
                    "env",
                    "FLOWTELL_OPTS=-Xlog:class+load=info:file=" + log,
                    Run.LAUNCHER,
                    "classify",
                    testdata("sample.pcap"));
            assertThat(run.process().waitFor()).isZero();
        }

        assertThat(log)
                .content()
                .contains("io.flowtell.internal.pipeline.")
                .doesNotContain("netflow.Ryu", "netflow.ControllerUrl", "java.net.http.");
    }

    private static int status(URI page) throws IOException {
        HttpURLConnection connection = (HttpURLConnection) page.toURL().openConnection(Proxy.NO_PROXY);
        try {
            return connection.getResponseCode();
        } finally {
            connection.disconnect();
        }
    }
}
