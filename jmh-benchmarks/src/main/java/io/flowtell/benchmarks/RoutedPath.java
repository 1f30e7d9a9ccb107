package io.flowtell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A client, a router and a server in network namespaces with no route out. Closing it ends their programs. */
final class RoutedPath implements AutoCloseable {
    static final String SERVER_ADDRESS = "10.0.2.2";

    private static final String SET_UP = """
            ip netns add "$0-router"
            ip netns exec "$0-router" sh -c 'echo 1 >/proc/sys/net/ipv4/ip_forward'
            net=0
            for host in client server; do
              net=$((net + 1))
              ip netns add "$0-$host"
              ip -n "$0-router" link add "$host" up type veth peer name eth0 netns "$0-$host"
              ip -n "$0-router" address add "10.0.$net.1/24" dev "$host"
              ip -n "$0-$host" link set eth0 up
              ip -n "$0-$host" address add "10.0.$net.2/24" dev eth0
              ip -n "$0-$host" route add 10.0.0.0/16 via "10.0.$net.1"
            done
            """;

    private final String name;
    private final List<Process> processes = new ArrayList<>();
    private final Thread onInterrupt = new Thread(this::delete);

    RoutedPath(String role) {
        name = "flowtell-" + ProcessHandle.current().pid() + "-" + role;
        Runtime.getRuntime().addShutdownHook(onInterrupt);
    }

    /** Makes the namespaces, and starts iperf3 and a {@link TrafficPeer} on the server. */
    void open() throws IOException, InterruptedException {
        Program.of("sh", "-ec", SET_UP, name).run();
        awaitLine(start("server", Program.of("iperf3", "--server", "--forceflush")), "listening");
        awaitLine(start("server", peer("serve")), "listening");
    }

    static Program peer(String task) {
        return Program.of(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                TrafficPeer.class.getName(),
                task);
    }

    /** @param host client, router or server */
    private Program on(String host, Program program) {
        return Program.of("ip", "netns", "exec", name + "-" + host)
                .with(program.words().toArray());
    }

    /** Its messages come with its output. */
    Process start(String host, Program program) throws IOException {
        processes.add(new ProcessBuilder(on(host, program).words())
                .redirectErrorStream(true)
                .start());
        return processes.getLast();
    }

    /** Runs a program to its end, and returns what it printed. */
    String output(String host, Program program) throws IOException, InterruptedException {
        Process process = start(host, program);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(program.words().getFirst() + " failed: " + output.strip());
        }
        return output;
    }

    static void awaitLine(Process process, String text) throws IOException {
        String last = "no message";
        for (String line; (line = process.inputReader().readLine()) != null; last = line) {
            if (line.contains(text)) {
                return;
            }
        }
        throw new IOException("a program ended before it was ready (" + last + ")");
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(onInterrupt);
        delete();
    }

    private void delete() {
        List.copyOf(processes).forEach(Process::destroyForcibly);
        try {
            Program.of("sh", "-c", "for host in client server router; do ip netns delete \"$0-$host\"; done", name)
                    .run();
        } catch (IOException | InterruptedException e) {
            System.err.println("Could not delete the namespaces " + name + "-*: " + e.getMessage());
        }
    }
}
