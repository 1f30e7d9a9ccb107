package io.flowtell.internal.capture;

import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Network namespaces for one test, with no route out. Closing ends the processes that were started in them and deletes them,
 * with their links and firewall rules.
 */
public final class Namespaces implements AutoCloseable {
    private final String prefix = "flowtell-" + UUID.randomUUID().toString().substring(0, 8) + "-";
    private final List<Namespace> namespaces = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();

    /** Skips the test unless these tools and {@code ip} are installed. */
    public Namespaces(String... tools) {
        Stream.concat(Stream.of("ip"), Stream.of(tools))
                .forEach(tool -> assumeTrue(TestData.isInstalled(tool), () -> tool + " is not installed"));
    }

    /** A new one with its loopback up. Skips the test if it may not make one. */
    public Namespace add(String role) {
        Namespace namespace = new Namespace(prefix + role);
        try {
            TestData.run("ip", "netns", "add", namespace.name);
        } catch (AssertionError e) {
            abort("network namespaces need root: " + e.getMessage());
        }
        namespaces.add(namespace);
        namespace.run("ip", "link", "set", "lo", "up");
        return namespace;
    }

    @Override
    public void close() {
        for (Process process : processes) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
        namespaces.forEach(namespace -> TestData.run("ip", "netns", "delete", namespace.name));
    }

    public final class Namespace {
        private final String name;

        private Namespace(String name) {
            this.name = name;
        }

        /** Joins the two by a veth pair, with both ends up. */
        public void link(String device, Namespace peer, String peerDevice) {
            run("ip", "link", "add", device, "type", "veth", "peer", "name", peerDevice, "netns", peer.name);
            run("ip", "link", "set", device, "up");
            peer.run("ip", "link", "set", peerDevice, "up");
        }

        /** Each like {@code 10.0.0.1/24} or {@code fd00::1/64}, and usable at once. */
        public void address(String device, String... addresses) {
            for (String address : addresses) {
                shell("ip address add " + address + " dev " + device + (address.contains(":") ? " nodad" : ""));
            }
        }

        /** As {@link TestData#run}, inside. */
        public List<String> run(String... command) {
            return TestData.run(inside(List.of(command)).toArray(String[]::new));
        }

        /** Runs a script that stops at its first failure. */
        public List<String> shell(String script) {
            return run("sh", "-ec", script);
        }

        /** Starts the builder's command inside. The process is the command itself, so signals reach it. */
        public Process start(ProcessBuilder builder) throws IOException {
            List<String> command = builder.command();
            try {
                processes.add(builder.command(inside(command)).start());
                return processes.getLast();
            } finally {
                builder.command(command);
            }
        }

        private List<String> inside(List<String> command) {
            return Stream.concat(Stream.of("ip", "netns", "exec", name), command.stream())
                    .toList();
        }
    }
}
