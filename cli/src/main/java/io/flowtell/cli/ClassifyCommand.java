package io.flowtell.cli;

import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.VerdictFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "classify",
        description =
                "Label every flow in captures, tables or NetFlow, or on interfaces. Prints totals for each label, or with -o or --format a row for each flow.",
        sortOptions = false)
final class ClassifyCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "SOURCE",
            arity = "0..*",
            description = {Sources.DESCRIPTION, "Or tables of flows: .csv, .tsv or .arff."})
    private List<Path> paths = List.of();

    @Mixin
    private LiveRun options;

    @Mixin
    private InterfaceOptions interfaces;

    @Mixin
    private PaceOptions pace;

    @Mixin
    private FlowExportOptions export;

    @Mixin
    private LearnOptions learn;

    private final Terminal terminal;

    ClassifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The library refuses settings with an {@link IllegalArgumentException}; here they are options. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        try (LearnOptions _ = learn) {
            if (export.inCaptures && (interfaces.isGiven() || pace.isGiven())) {
                throw new IllegalArgumentException("--flow-export replays files; to collect live, use --listen");
            }
            if (interfaces.listed) {
                Output.print(terminal, InterfaceOptions.list());
            } else if (export.listens()) {
                listen();
            } else if (interfaces.isGiven()) {
                capture();
            } else {
                readFiles();
            }
            return 0;
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    private void listen() throws IOException, InterruptedException {
        if (!paths.isEmpty() || pace.isGiven() || interfaces.isGiven() || export.inCaptures) {
            throw new IllegalArgumentException("--listen takes the place of files and of -i; give one or the other");
        }
        options.unknown.refuseForFlowRecords();
        learn.refuseWithoutPackets();
        options.checkOutputs(learn.check(new OutputChecks(List.of(), null)));
        LiveLog log = new LiveLog();
        options.run(export.deployment(log), learn, log, "collecting NetFlow and IPFIX", terminal);
    }

    private void capture() throws IOException, InterruptedException {
        if (!paths.isEmpty() || pace.isGiven()) {
            throw new IllegalArgumentException("-i takes the place of files and of their pace; give one or the other");
        }
        options.checkOutputs(learn.check(new OutputChecks(List.of(), null)));
        LiveLog log = new LiveLog();
        options.run(
                interfaces.deployment(options.unknown.file != null || learn.given, log),
                learn,
                log,
                interfaces.describe(),
                terminal);
    }

    private void readFiles() throws IOException, InterruptedException {
        if (paths.isEmpty()) {
            throw new IllegalArgumentException("name a SOURCE, or an interface with -i");
        }
        if (export.inCaptures) {
            options.unknown.refuseForFlowRecords();
        }
        VerdictFormat format = options.rows.format();
        Sources sources = new Sources(paths, terminal);
        options.checkOutputs(learn.check(new OutputChecks(sources.inputs, null)));
        SourceKind kind = SourceKind.of(sources.files);
        if (kind != SourceKind.CAPTURES
                && (pace.isGiven() || options.hasServiceOptions() || options.unknown.file != null)) {
            throw new IllegalArgumentException(
                    "--speed, --rate, --metrics, --state and --save-unknown do not apply to tables; leave them out");
        }
        if (kind != SourceKind.CAPTURES || export.inCaptures) {
            learn.refuseWithoutPackets();
        }
        if (kind != SourceKind.CAPTURES && export.inCaptures) {
            throw new IllegalArgumentException(FlowExportOptions.NOT_FOR_TABLES);
        }
        if (kind == SourceKind.FEATURE_TABLES && options.rows.isRemote()) {
            throw new IllegalArgumentException(
                    "the rows of a table of features are no flows to export; write them to a file");
        }
        if (pace.isGiven()) {
            LiveLog log = new LiveLog();
            options.run(
                    pace.deployment(sources, options.serving.applyTo(PipelineSettings.defaults()), log),
                    learn,
                    log,
                    "playing",
                    terminal);
            return;
        }
        if (options.hasServiceOptions()) {
            throw new IllegalArgumentException(
                    "--metrics and --state need a live run; add -i, --listen, --speed or --rate");
        }

        new FileRun(options, learn, sources, terminal).run(kind, export.inCaptures, format);
    }
}
