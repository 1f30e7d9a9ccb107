package io.flowtell.internal.inline;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * A child process that ends the queueing while it gets no heartbeat, because a process that is stopped or stuck still holds
 * its queues. It has its own session, so signals to our process group miss it, and it ends when its input does. One thread
 * at a time.
 */
final class Watchdog implements AutoCloseable {
    /** How long it waits for a heartbeat. */
    static final long PATIENCE_NS = 500_000_000;

    /** The status of {@code read} is above 128 for a timeout, and 1 at the end of input. */
    private static final String SCRIPT = """
            patience=$1 chain=$2
            shift 2
            while :; do
              read -r -t "$patience" && continue
              (($? > 128)) || exit 0
              for iptables; do "$iptables" -w 1 -t mangle -F "$chain"; done
              echo
            done
            """;

    private final ProcessBuilder builder;
    private Process process;

    Watchdog(List<Iptables> versions) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("setsid", "util-linux"),
                Programs.find("bash", "bash"),
                "-c",
                SCRIPT,
                "flowtell-watchdog",
                Double.toString(PATIENCE_NS / 1e9),
                Ruleset.QUEUE_CHAIN));
        versions.forEach(iptables -> command.add(iptables.program()));
        builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        process = builder.start();
    }

    /** Starts another child if this one was killed. */
    void keepAlive() throws IOException {
        if (!process.isAlive()) {
            process = builder.start();
        }
    }

    /** Sends a heartbeat, and returns whether the queueing has been ended since the one before. */
    boolean beat() throws IOException {
        process.getOutputStream().write('\n');
        process.getOutputStream().flush();
        InputStream reports = process.getInputStream();
        return reports.readNBytes(reports.available()).length > 0;
    }

    @Override
    public void close() {
        process.destroy();
    }
}
