package io.flowtell.cli;

import static io.flowtell.internal.capture.Conversation.Side.CLIENT;
import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static io.flowtell.internal.capture.TcpFlags.SYN;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes captures of invented ordinary, flood- and scan-shaped flows, with documentation addresses. Nothing is ever sent. Ordinary
 * clients also meet closed ports and silent servers, so that one flow alone does not always tell.
 */
final class SyntheticAttacks {
    private static final int FLOWS_PER_CAPTURE = 40;

    private final Random random;
    private final List<Conversation> flows = new ArrayList<>();
    private String client = "";
    private long nowNs;

    SyntheticAttacks(long seed) {
        random = new Random(seed);
    }

    /** Makes the label folders ordinary, flood and scan, each with so many captures of one client. */
    Path write(Path folder, int captures) throws IOException {
        for (int capture = 0; capture < captures; capture++) {
            boolean udp = capture % 2 == 0;
            write(folder.resolve("ordinary"), capture, this::ordinary);
            write(folder.resolve("flood"), capture, udp ? this::udpFlood : this::synFlood);
            write(folder.resolve("scan"), capture, this::probe);
        }
        return folder;
    }

    private void write(Path folder, int capture, Runnable flow) throws IOException {
        flows.clear();
        client = "198.51.100." + random.nextInt(1, 255);
        nowNs = Conversation.START_NS;
        while (flows.size() < FLOWS_PER_CAPTURE) {
            flow.run();
        }
        Files.write(
                Files.createDirectories(folder).resolve(capture + ".pcap"),
                Captures.pcap(Traffic.interleave(flows.toArray(Conversation[]::new))));
    }

    private void ordinary() {
        nowNs += random.nextLong(2_000_000_000L);
        switch (random.nextInt(10)) {
            case 0, 1 -> probe();
            case 2, 3, 4 ->
                start(false, 53).data(random.nextInt(30, 60)).after(roundTrip()).data(-random.nextInt(60, 400));
            case 5 -> {
                Conversation call = start(false, 5004).data(160);
                for (int packet = random.nextInt(20, 60); packet > 0; packet--) {
                    call.after(Duration.ofMillis(20)).data(160, -160);
                }
            }
            default -> {
                Conversation web = start(true, 443).handshake();
                for (int request = random.nextInt(1, 6); request > 0; request--) {
                    web.data(random.nextInt(100, 700)).after(roundTrip()).data(-1400, -random.nextInt(1, 1400));
                }
                web.close();
            }
        }
    }

    /** A SYN, which a closed port answers and a filtered one does not. */
    private void probe() {
        nowNs += random.nextLong(5_000_000);
        Conversation probe = start(true, random.nextInt(1, 1024)).flags(CLIENT, SYN);
        if (random.nextBoolean()) {
            probe.after(roundTrip()).flags(SERVER, RST | ACK);
        }
    }

    private void synFlood() {
        nowNs += random.nextLong(200_000);
        Conversation flow = start(true, 80).flags(CLIENT, SYN);
        if (random.nextInt(4) == 0) {
            flow.after(roundTrip()).flags(SERVER, SYN | ACK);
        }
    }

    private void udpFlood() {
        Conversation flow = start(false, 123).data(random.nextInt(50, 500));
        for (int packet = random.nextInt(10, 40); packet > 0; packet--) {
            flow.after(Duration.ofNanos(random.nextInt(20_000, 400_000))).data(random.nextInt(50, 500));
        }
    }

    private Conversation start(boolean tcp, int serverPort) {
        String from = client + ":" + (40_000 + flows.size());
        String to = "192.0.2.2:" + serverPort;
        flows.add((tcp ? Conversation.tcp(from, to) : Conversation.udp(from, to)).at(nowNs));
        return flows.getLast();
    }

    private Duration roundTrip() {
        return Duration.ofMillis(random.nextInt(2, 80));
    }
}
