package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.labels.Label;
import io.flowtell.internal.labels.Labeller;
import io.flowtell.internal.netflow.CapturedExport;
import io.flowtell.internal.pipeline.NprintExport;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.StatisticsExport;
import io.flowtell.internal.training.ExampleExport;
import io.flowtell.internal.training.LabelledCaptures;
import io.flowtell.internal.training.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "features", description = "Write features of captures as CSV, for other tools.", sortOptions = false)
final class FeaturesCommand implements Callable<Integer> {
    enum Set {
        DEFAULT,
        NPRINT,
        NETFLOW,
        CIC
    }

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--set",
            paramLabel = "default|nprint|netflow|cic",
            description =
                    "default: what a default model reads of each flow, and its label. nprint: every header bit of every packet, in nPrint's columns. netflow: bytes, packets, rates and duration of each flow's two directions. cic: CICFlowMeter's 84 columns for each flow. Flows in label folders get their label.")
    Set set = Set.DEFAULT;

    @Option(
            names = "--features",
            paramLabel = "acdc|FIELD",
            split = ",",
            description = "For the default set: these fields instead, as in train.")
    private @Nullable List<String> fields;

    @Option(
            names = "--packets",
            paramLabel = "N",
            description = "For the default set: read this many packets of a flow (default: 3).")
    private @Nullable Integer packets;

    @Mixin
    private LabelSource labels;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write here (default: standard output).")
    private Path outputFile = Output.STANDARD;

    @Mixin
    private MemoryOption memory;

    @Option(names = "--flow-export", description = FlowExportOptions.IN_CAPTURES)
    private boolean flowExport;

    @Mixin
    private DecodeOptions decoding;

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
        if (flowExport && set != Set.NETFLOW) {
            throw new ParameterException(
                    spec.commandLine(),
                    "flow records give only --set netflow; choose that, or leave out --flow-export");
        }
        AskedFeatures asked = new AskedFeatures(fields, packets);
        if (set == Set.DEFAULT) {
            writeExamples(asked);
            return 0;
        }
        if (asked.isGiven() || labels.isGiven()) {
            throw new ParameterException(
                    spec.commandLine(),
                    "--features, --packets, --label-by and --rules are for the default set; leave out --set");
        }
        Sources sources = new Sources(paths, terminal);
        stats.check(new OutputChecks(sources.inputs, null), outputFile);
        Labeller folders = set == Set.NPRINT ? null : labelFolders();
        try (CaptureFiles files = sources.open();
                Output output = new Output(outputFile, terminal)) {
            if (set == Set.NPRINT) {
                NprintExport export = new NprintExport(decoding.rules(), output);
                sources.read(() -> export.write(files), export::statistics, stats);
            } else {
                try (StatisticsExport export = start(folders, output)) {
                    sources.read(
                            folders == null
                                    ? () -> export.write(unpacked(files))
                                    : () -> writeEach(sources, folders, files, export),
                            export::statistics,
                            stats);
                }
            }
        }
        return 0;
    }

    private void writeExamples(AskedFeatures asked) throws IOException {
        Sources.refuseUrls(paths);
        Progress warnings = new Progress() {
            @Override
            public void onWarning(String message) {
                terminal.say(message);
            }
        };
        if (!(labels.find(paths, false, warnings) instanceof LabelledCaptures captures)) {
            throw new ParameterException(spec.commandLine(), "a table holds its features already; name captures");
        }
        stats.check(labels.checks(captures.inputs(), null), outputFile);
        try (Output output = new Output(outputFile, terminal)) {
            stats.report(
                    ExampleExport.write(
                            captures,
                            asked.candidates(captures).getFirst(),
                            decoding.rules(),
                            memory.applyTo(PipelineSettings.defaults()),
                            output,
                            warnings),
                    terminal);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    /** Null unless the sources are folders of label folders. Captures beside those are written without a label. */
    private @Nullable Labeller labelFolders() throws IOException {
        for (Path path : paths) {
            if (!Files.isDirectory(path)) {
                return null;
            }
        }
        return LabelledCaptures.hasLabelFolders(paths)
                ? LabelledCaptures.byFolder(paths, Progress.NONE).labeller()
                : null;
    }

    private StatisticsExport start(@Nullable Labeller folders, Output output) {
        try {
            return new StatisticsExport(
                    set == Set.CIC ? StatisticsExport.Layout.CIC : StatisticsExport.Layout.NETFLOW,
                    memory.applyTo(PipelineSettings.defaults()),
                    decoding.rules(),
                    folders == null ? null : flow -> nameOf(folders.labelOf(flow)),
                    output);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    /** As in training, no flow runs from one capture into the next. The label changes only while the workers are idle. */
    private void writeEach(Sources sources, Labeller folders, CaptureFiles files, StatisticsExport export)
            throws IOException {
        for (CaptureInput input : sources.inputs) {
            if (files.open(List.of(input))) {
                folders.beginCapture(input);
                export.write(unpacked(files));
            }
        }
    }

    private PacketSource unpacked(CaptureFiles files) {
        return flowExport ? new CapturedExport(files) : files;
    }

    private static @Nullable String nameOf(@Nullable Label label) {
        return label == null ? null : label.name();
    }
}
