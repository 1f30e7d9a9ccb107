package io.flowtell.cli;

import io.flowtell.capture.CaptureFiles;
import io.flowtell.inference.Model;
import io.flowtell.inference.ModelFile;
import io.flowtell.pipeline.LabelTotals;
import io.flowtell.pipeline.Pipeline;
import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.VerdictFormat;
import io.flowtell.pipeline.VerdictOutput;
import io.flowtell.pipeline.VerdictSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
        name = "classify",
        description =
                "Label every flow in captures. Prints totals for each label, or with -o or --format a row for each flow.",
        sortOptions = false)
final class ClassifyCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = {"-m", "--model"},
            paramLabel = "MODEL",
            description = "A trained model (default: the starter model, which names protocols).")
    private @Nullable Path modelFile;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write the rows here; .csv or .jsonl chooses the format.")
    private @Nullable Path outputFile;

    @Option(names = "--format", paramLabel = "csv|jsonl", description = "The format of the rows.")
    private @Nullable VerdictFormat format;

    @Option(names = "--at-end", description = "Write a row when its flow ends, with duration, packets and bytes.")
    private boolean atEnd;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = ByteSize.class,
            description = "The most memory for flows and queues (default: 512M).")
    private long memoryBytes = PipelineSettings.DEFAULT_MEMORY_BYTES;

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "Threads beside the one that reads (default: one a core, up to 6).")
    private @Nullable Integer workers;

    @Mixin
    private DecodeOptions decoding;

    @Mixin
    private final Sources sources;

    private final Terminal terminal;

    ClassifyCommand(Terminal terminal) {
        this.terminal = terminal;
        sources = new Sources(terminal);
    }

    @Override
    public Integer call() throws IOException {
        VerdictFormat rowFormat = format != null || outputFile == null ? format : formatOf(outputFile);
        Path output = outputFile == null ? Output.STANDARD : outputFile;
        try (CaptureFiles files = sources.open(modelFile, output)) {
            Model model = ModelFile.readOrStarter(modelFile).alsoDecoding(decoding.rules());
            if (rowFormat == null) {
                printTotals(model, files);
            } else {
                writeRows(model, files, rowFormat, output);
            }
        }
        if (modelFile == null) {
            terminal.say("the starter model names protocols; to name applications, train your own with flowtell train");
        }
        return 0;
    }

    private void printTotals(Model model, CaptureFiles files) throws IOException {
        LabelTotals totals = new LabelTotals(model);
        try (Pipeline pipeline = pipeline(model, totals::newSink)) {
            try {
                replay(pipeline, files);
            } finally {
                Output.print(terminal, Reports.totals(totals.totals(), pipeline.statistics()));
            }
        }
    }

    private void writeRows(Model model, CaptureFiles files, VerdictFormat rowFormat, Path path) throws IOException {
        try (Output output = new Output(path, terminal)) {
            VerdictOutput rows = new VerdictOutput(model, rowFormat, atEnd, output);
            try (Pipeline pipeline = pipeline(model, rows::newSink)) {
                rows.writeHeader();
                replay(pipeline, files);
            }
        }
    }

    private void replay(Pipeline pipeline, CaptureFiles files) throws IOException {
        sources.read(() -> pipeline.replay(files), pipeline::statistics);
    }

    private Pipeline pipeline(Model model, Supplier<VerdictSink> sinks) {
        try {
            PipelineSettings settings = PipelineSettings.defaults().withMemoryBytes(memoryBytes);
            return Pipeline.classifying(model, workers == null ? settings : settings.withWorkers(workers), sinks);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    private VerdictFormat formatOf(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (name.endsWith(".jsonl") || name.endsWith(".ndjson") || name.endsWith(".json")) {
            return VerdictFormat.JSONL;
        }
        if (name.endsWith(".csv") || !String.valueOf(file.getFileName()).contains(".")) {
            return VerdictFormat.CSV;
        }
        throw new ParameterException(
                spec.commandLine(),
                "cannot tell the format of " + file + "; end it in .csv or .jsonl, or add --format");
    }
}
