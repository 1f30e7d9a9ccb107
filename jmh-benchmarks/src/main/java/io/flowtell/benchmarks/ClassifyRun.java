package io.flowtell.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** {@code ./flowtell classify} on one capture, with default settings, writing CSV to a new file. */
final class ClassifyRun {
    private final Program classify;
    private final Path verdicts;
    private final Path statistics;

    ClassifyRun(Workspace workspace, Path capture) throws IOException, InterruptedException {
        verdicts = workspace.file("verdicts.csv");
        statistics = workspace.file("statistics.json");
        classify = workspace.flowtell().with("classify", "-m", workspace.model(), capture, "-o", verdicts);
    }

    /**
     * An untimed run that shows the work to be whole: this many packets in flows, and a row for every flow.
     *
     * @return how many flows there are
     */
    long verify(long flowPackets) throws IOException, InterruptedException {
        classify.with("--stats", statistics).run();
        JsonNode counts = new ObjectMapper().readTree(statistics.toFile());
        long flows = counts.required("flows").asLong();
        long rows;
        try (Stream<String> lines = Files.lines(verdicts)) {
            rows = lines.skip(1).count();
        }
        if (counts.required("flow_packets").asLong() != flowPackets || rows != flows) {
            throw new IOException("expected " + flowPackets + " packets in flows and a row for each flow, but got "
                    + rows + " rows and " + counts);
        }
        Files.delete(verdicts);
        return flows;
    }

    /** In seconds. */
    double time() throws IOException, InterruptedException {
        double seconds = classify.run();
        Files.delete(verdicts);
        return seconds;
    }
}
