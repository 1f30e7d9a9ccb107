package io.flowtell.cli;

import io.flowtell.capture.CaptureFiles;
import io.flowtell.capture.DecodeRules;
import io.flowtell.pipeline.NprintExport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "features", description = "Write features of captures as CSV, for other tools.", sortOptions = false)
final class FeaturesCommand implements Callable<Integer> {
    enum Set {
        NPRINT
    }

    @Option(
            names = "--set",
            paramLabel = "nprint",
            required = true,
            description = "nprint: every header bit of every packet, in nPrint's columns.")
    Set set;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write here (default: standard output).")
    private Path outputFile = Output.STANDARD;

    @Option(names = "--keep-tunnels", description = DecodeOptions.KEEP_TUNNELS)
    private boolean keepTunnels;

    @Parameters(paramLabel = "SOURCE", arity = "1..*", description = Sources.DESCRIPTION)
    private List<Path> paths;

    @Mixin
    private StatsOption stats;

    private final Terminal terminal;

    FeaturesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Sources sources = new Sources(paths, terminal);
        stats.check(new OutputChecks(sources.inputs, null), outputFile);
        try (CaptureFiles files = sources.open();
                Output output = new Output(outputFile, terminal)) {
            NprintExport export = new NprintExport(new DecodeRules(keepTunnels, false), output);
            sources.read(() -> export.write(files), export::statistics, stats);
        }
        return 0;
    }
}
