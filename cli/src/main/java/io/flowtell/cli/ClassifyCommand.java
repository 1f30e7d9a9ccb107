package io.flowtell.cli;

import io.flowtell.capture.CaptureFiles;
import io.flowtell.capture.PacedSource;
import io.flowtell.inference.Model;
import io.flowtell.inference.ModelFile;
import io.flowtell.pipeline.LabelTotals;
import io.flowtell.pipeline.LivePipeline;
import io.flowtell.pipeline.Pipeline;
import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.Statistics;
import io.flowtell.pipeline.VerdictFormat;
import io.flowtell.pipeline.VerdictNames;
import io.flowtell.pipeline.VerdictOutput;
import io.flowtell.pipeline.VerdictSink;
import io.flowtell.scheduler.Goal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    private interface Step<T> {
        T get() throws IOException;
    }

    /** A pipeline of either kind, ready to read. */
    private record Run(Sources.Reading reading, Supplier<Statistics> statistics, Runnable closer)
            implements AutoCloseable {
        @Override
        public void close() {
            closer.run();
        }
    }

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
            description =
                    "Threads beside the one that reads (default: one a core, up to 6). When live: the most that are used.")
    private @Nullable Integer workers;

    @Option(names = "--classifier", paramLabel = "NAME", description = "Use only this classifier of the model's pool.")
    private @Nullable String classifier;

    @Mixin
    private ScheduleOptions schedule;

    @Mixin
    private DecodeOptions decoding;

    @Mixin
    private final Sources sources;

    private final Terminal terminal;

    /** Held back until the run is sure to start, so that a refusal is one line. */
    private final List<String> notes = new ArrayList<>();

    ClassifyCommand(Terminal terminal) {
        this.terminal = terminal;
        sources = new Sources(terminal);
    }

    @Override
    public Integer call() throws IOException {
        VerdictFormat rowFormat = format != null || outputFile == null ? format : formatOf(outputFile);
        Path output = outputFile == null ? Output.STANDARD : outputFile;
        try (CaptureFiles files = sources.open(modelFile, schedule.profileFile(), output)) {
            Model stored = ModelFile.readOrStarter(modelFile);
            Model model = asUsage(() -> served(stored));
            if (rowFormat == null) {
                LabelTotals totals = new LabelTotals(new VerdictNames(model));
                printTotals(totals, asUsage(() -> start(stored, model, files, totals::newSink)));
            } else {
                try (Output channel = new Output(output, terminal)) {
                    VerdictOutput rows = new VerdictOutput(new VerdictNames(model), rowFormat, atEnd, channel);
                    writeRows(rows, asUsage(() -> start(stored, model, files, rows::newSink)));
                }
            }
        }
        if (modelFile == null) {
            terminal.say("the starter model names protocols; to name applications, train your own with flowtell train");
        }
        return 0;
    }

    private Model served(Model stored) {
        schedule.check(notes::add);
        Goal goal = schedule.goal();
        Model model = goal.narrow(classifier == null ? stored : stored.only(classifier));
        if (model.best().f1() < goal.minF1()) {
            notes.add("no classifier reaches an F1 of " + goal.minF1() + "; using the best, "
                    + model.best().name() + ", at "
                    + TextTable.score(model.best().f1()));
        }
        return model.alsoDecoding(decoding.rules());
    }

    private Run start(Model stored, Model model, CaptureFiles files, Supplier<VerdictSink> sinks) throws IOException {
        PipelineSettings settings = schedule.isLive() ? PipelineSettings.liveDefaults() : PipelineSettings.defaults();
        settings = settings.withMemoryBytes(memoryBytes).withWorkers(workers == null ? settings.workers() : workers);
        if (!schedule.isLive()) {
            Pipeline pipeline = Pipeline.classifying(model, settings, sinks);
            if (!pipeline.classifier().equals(model.best().name())) {
                notes.add("the memory has no room for " + model.best().name() + "; using " + pipeline.classifier());
            }

            return new Run(() -> pipeline.replay(files), pipeline::statistics, pipeline::close);
        }
        LivePipeline pipeline =
                new LivePipeline(model, settings, schedule.scheduling(stored, model, terminal, notes::add), sinks);
        try {
            PacedSource paced = new PacedSource(files, schedule.pace(sources, model.rules(), settings), terminal::say);
            notes.add("starting with " + pipeline.plan().describe());
            return new Run(() -> pipeline.run(paced), pipeline::statistics, pipeline::close);
        } catch (IOException | RuntimeException e) {
            pipeline.close();
            throw e;
        }
    }

    private void printTotals(LabelTotals totals, Run run) throws IOException {
        try (run) {
            read(run);
        } finally {
            Output.print(
                    terminal, Reports.totals(totals.totals(), run.statistics().get()));
        }
    }

    private void writeRows(VerdictOutput rows, Run run) throws IOException {
        try (run) {
            rows.writeHeader();
            read(run);
        }
    }

    private void read(Run run) throws IOException {
        notes.forEach(terminal::say);
        sources.read(run.reading(), run.statistics());
    }

    /** The library refuses settings with an {@link IllegalArgumentException}; here they are options. */
    private <T> T asUsage(Step<T> step) throws IOException {
        try {
            return step.get();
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
