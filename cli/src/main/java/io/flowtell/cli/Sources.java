package io.flowtell.cli;

import io.flowtell.capture.CaptureException;
import io.flowtell.capture.CaptureFiles;
import io.flowtell.capture.CaptureInput;
import io.flowtell.pipeline.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The captures that a command reads as one stream, and its account of their packets. */
final class Sources {
    interface Reading {
        void run() throws IOException;
    }

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Parameters(
            paramLabel = "SOURCE",
            arity = "1..*",
            description = "pcap or pcapng files, plain or compressed; folders of them; or - for standard input.")
    private List<Path> paths;

    @Option(names = "--stats", paramLabel = "FILE", description = "Write counts of packets, flows and skips as JSON.")
    private @Nullable Path statsFile;

    private final Terminal terminal;
    private List<CaptureInput> inputs = List.of();

    Sources(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Checks the command's other files against the captures, and opens the first capture. */
    CaptureFiles open(@Nullable Path modelFile, @Nullable Path profileFile, Path output) throws IOException {
        if (output.equals(Output.STANDARD) && output.equals(statsFile)) {
            throw new ParameterException(spec.commandLine(), "--stats - needs standard output to itself; add -o FILE");
        }
        inputs = CaptureInput.expand(paths);
        new OutputChecks(inputs, modelFile).besides(profileFile).check(output).check(statsFile);
        CaptureFiles files = new CaptureFiles(terminal::say);
        if (!files.open(inputs)) {
            throw new CaptureException("found no capture in " + paths.getFirst() + "; name pcap or pcapng files");
        }
        return files;
    }

    /** Whether one of the opened captures can be read only once. */
    boolean hasStream() {
        return inputs.stream().anyMatch(CaptureInput::isStream);
    }

    /** The same files for another pass, which repeats no warning. */
    CaptureFiles openAgain() throws IOException {
        CaptureFiles files = new CaptureFiles(_ -> {});
        files.open(inputs);
        return files;
    }

    /** Reads, and reports on the packets even if a capture turns out to be damaged. */
    void read(Reading reading, Supplier<Statistics> statistics) throws IOException {
        try {
            reading.run();
        } catch (CaptureException e) {
            report(statistics.get());
            throw e;
        }
        if (statistics.get().packets() == 0) {
            terminal.say("the input holds no packets");
        }
        report(statistics.get());
    }

    private void report(Statistics statistics) throws IOException {
        statistics.warnings().forEach(terminal::say);
        if (statsFile != null) {
            Output.writeJson(statsFile, terminal, statistics::writeJson);
        }
    }
}
