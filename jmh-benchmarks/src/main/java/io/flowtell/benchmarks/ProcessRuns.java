package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.Comparison.speedAtLeast;
import static io.flowtell.benchmarks.Comparison.timeAtMost;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The measurements of whole processes: their peers and their targets. */
final class ProcessRuns {
    private static final String LIBPCAP = "libpcap read";
    private static final String NDPI = "`ndpiReader`";

    private final ResultTable table = new ResultTable("Whole process");
    private final Workspace workspace;
    private final int rounds;
    private final int ndpiRounds;

    /** @param ndpiRounds on the traces, where one takes about a minute; 0 leaves it out everywhere */
    ProcessRuns(Workspace workspace, int rounds, int ndpiRounds) {
        this.workspace = workspace;
        this.rounds = rounds;
        this.ndpiRounds = Math.min(ndpiRounds, rounds);
        table.note("JVM start included, CSV written to a file, input in the page cache. Medians of " + rounds
                + " interleaved rounds"
                + (ndpiRounds > 0 ? " (" + this.ndpiRounds + " for " + NDPI + " on traces)." : "."));
    }

    void mixed() throws IOException, InterruptedException {
        raceOnTrace("Mixed trace", Trace.MIXED, timeAtMost(LIBPCAP, 1.6, 1), speedAtLeast(NDPI, 25));
    }

    void churn() throws IOException, InterruptedException {
        raceOnTrace("Churn trace", Trace.CHURN, timeAtMost(LIBPCAP, 5, 3), speedAtLeast(NDPI));
    }

    void sample() throws IOException, InterruptedException {
        String work = "`testdata/sample.pcap`";
        Path capture = workspace.sample();
        ClassifyRun flowtell = new ClassifyRun(workspace, capture);
        flowtell.verify(RecordedCaptures.read(capture).getFirst().size());
        double seconds = new Race(work, table)
                .against(timeAtMost("`tshark`", 1), Program.of("tshark", "-r", capture, "-q", "-z", "conv,tcp"), rounds)
                .against(timeAtMost(NDPI), ndpiReader(capture), ndpiRounds > 0 ? rounds : 0)
                .run(flowtell, rounds);
        table.add(work, seconds, " s", List.of(Target.atMost(0.5, " s")));
    }

    String markdown() {
        return table.markdown();
    }

    private void raceOnTrace(String work, Trace trace, Comparison withLibpcap, Comparison withNdpi)
            throws IOException, InterruptedException {
        Path capture = workspace.trace(trace);
        ClassifyRun flowtell = new ClassifyRun(workspace, capture);
        long flows = flowtell.verify(trace.packets);
        table.note(work + ": " + ResultTable.format(trace.packets / 1e6, "M packets, ")
                + ResultTable.format((double) Files.size(capture) / 1e9, " GB, ")
                + ResultTable.format((double) flows / 1e6, "M flows."));
        new Race(work, table)
                .against(withLibpcap, libpcapRead(capture), rounds)
                .against(withNdpi, ndpiReader(capture), ndpiRounds)
                .run(flowtell, rounds);
    }

    /** The filter matches no packet, so all that remains is the read. */
    private static Program libpcapRead(Path capture) {
        return Program.of("tcpdump", "-r", capture, "-w", "/dev/null", "ether[0]==1&&len==1");
    }

    private static Program ndpiReader(Path capture) {
        return Program.of("ndpiReader", "-q", "-i", capture);
    }
}
