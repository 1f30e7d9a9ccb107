package io.flowtell.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** The processor time that the command line takes while a paced capture is silent. */
final class IdleMeasurement {
    private static final int FLOWS = 100;
    private static final double RATE = 1_000;

    /** From the start of the process: by then the JVM is up, the flows are over, and the silence has begun. */
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private static final Duration INTERVAL = Duration.ofMillis(20);

    /** The process's processor time, by its age. */
    private final NavigableMap<Duration, Duration> samples = new ConcurrentSkipListMap<>();

    private final SchedulerRig rig;

    IdleMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException {
        Duration silence = Duration.ofSeconds(rig.fullOrQuick(20, 5));
        Workspace workspace = rig.workspace();
        Path capture = workspace.file("silence.pcap");
        new FlowTraffic(rig.flows(), new Offer(List.of(Offer.Leg.ofFlows(FLOWS, RATE)), 0, silence)).writeTo(capture);
        // The launcher may have to build first.
        workspace.classify(capture).run();
        System.err.println("Idling");
        workspace.classify(capture, "--speed", 1, "--format", "csv").run(this::watch);
        Files.delete(capture);

        // The silence begins after the process does, so it is not over at this age.
        NavigableMap<Duration, Duration> silent = samples.subMap(SETTLING, true, silence, true);
        if (silent.size() < 2) {
            throw new IOException("this system does not tell a process's processor time");
        }
        ResultTable table = new ResultTable("Idle");
        table.add(
                "During the silence",
                percent(
                        silent.lastEntry().getValue().minus(silent.firstEntry().getValue()),
                        silent.lastKey().minus(silent.firstKey())),
                "% of a core",
                List.of(Target.atMost(5, "%")));
        table.add(
                "The whole run, JVM start included",
                percent(samples.lastEntry().getValue(), samples.lastKey()),
                "% of a core",
                List.of());
        table.note("`flowtell classify --speed 1` on " + FLOWS + " flows and a silence of " + silence.toSeconds()
                + " s, which is measured from " + SETTLING.toSeconds() + " s after the start. All threads count.");
        return table.markdown();
    }

    private void watch(Process process) {
        long startNs = System.nanoTime();
        Program.poll(
                process,
                INTERVAL,
                () -> process.info()
                        .totalCpuDuration()
                        .ifPresent(used -> samples.put(Duration.ofNanos(System.nanoTime() - startNs), used)));
    }

    private static double percent(Duration used, Duration elapsed) {
        return 100 * (double) used.toNanos() / (double) elapsed.toNanos();
    }
}
