package io.flowtell.cli;

import io.flowtell.internal.pipeline.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command's account of its packets. */
final class StatsOption {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(names = "--stats", paramLabel = "FILE", description = "Write counts of packets, flows and skips as JSON.")
    private @Nullable Path file;

    /** Checks the command's main output, if it is a file, and then this one. */
    OutputChecks check(OutputChecks checks, @Nullable Path output) throws IOException {
        if (Output.STANDARD.equals(output) && Output.STANDARD.equals(file)) {
            throw new ParameterException(spec.commandLine(), "--stats - needs standard output to itself; add -o FILE");
        }
        return checks.check(output).check(file);
    }

    void report(Statistics statistics, Terminal terminal) throws IOException {
        statistics.warnings().forEach(terminal::say);
        write(statistics, terminal);
    }

    void write(Statistics statistics, Terminal terminal) throws IOException {
        if (file != null) {
            Output.writeJson(file, terminal, statistics::writeJson);
        }
    }
}
