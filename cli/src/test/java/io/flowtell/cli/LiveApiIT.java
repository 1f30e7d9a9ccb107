package io.flowtell.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.Flowtell;
import io.flowtell.Source;
import io.flowtell.SourcePipeline;
import io.flowtell.TrafficModel;
import io.flowtell.Verdict;
import io.flowtell.internal.capture.Namespaces;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The Java API on the loopback of a network namespace. The timeout only turns a hang into a failure. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LiveApiIT {
    @Test
    void anInterfaceGivesVerdictsUntilItIsClosedOrInterruptedAndLeavesNothingBehind() {
        try (Namespaces namespaces = new Namespaces()) {
            assertThat(namespaces
                            .add("embedder")
                            .run(
                                    Path.of(System.getProperty("java.home"), "bin/java")
                                            .toString(),
                                    "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                                    "--enable-native-access=ALL-UNNAMED",
                                    "-XX:TieredStopAtLevel=1",
                                    "-cp",
                                    System.getProperty("java.class.path"),
                                    Embedder.class.getName()))
                    .containsExactly(
                            "port 4000, 3 packets, to its end: false",
                            "port 4000, 3 packets, to its end: false",
                            "0 threads, 0 packet sockets");
        }
    }

    static final class Embedder {
        private Embedder() {}

        public static void main(String[] args) throws Exception {
            Flowtell flowtell = Flowtell.using(TrafficModel.starter()).memoryBytes(32 << 20);
            capture(flowtell, false);
            capture(flowtell, true);
            long threads = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().matches("flowtell-(?!vector-warm-up).*"))
                    .count();
            int sockets = Files.readAllLines(Path.of("/proc/net/packet")).size() - 1;
            IO.println(threads + " threads, " + sockets + " packet sockets");
        }

        private static void capture(Flowtell flowtell, boolean interrupt) throws Exception {
            CompletableFuture<Verdict> verdict = new CompletableFuture<>();
            SourcePipeline pipeline = flowtell.open(Source.networkInterface("lo", "udp"), verdict::complete);
            FutureTask<Boolean> run = new FutureTask<>(pipeline::run);
            Thread reader = Thread.ofPlatform().daemon().start(run);
            try (pipeline;
                    DatagramSocket socket = new DatagramSocket()) {
                for (int i = 0; i < 3; i++) {
                    socket.send(new DatagramPacket(new byte[30], 30, InetAddress.getLoopbackAddress(), 4000));
                }
                verdict.join();
                if (interrupt) {
                    reader.interrupt();
                    reader.join();
                }
            }
            IO.println("port " + verdict.join().server().getPort() + ", "
                    + pipeline.counts().packets() + " packets, to its end: " + run.get());
        }
    }
}
