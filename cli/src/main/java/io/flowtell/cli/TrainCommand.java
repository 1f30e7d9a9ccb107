package io.flowtell.cli;

import io.flowtell.encoder.Field;
import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Model;
import io.flowtell.inference.ModelFile;
import io.flowtell.training.FeatureSet;
import io.flowtell.training.LabelledCaptures;
import io.flowtell.training.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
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

@Command(name = "train", description = "Train a model on labelled captures.", sortOptions = false)
final class TrainCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "DATA",
            arity = "1..*",
            description = "Folders that hold one folder of captures for each label.")
    private List<Path> data;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "MODEL",
            required = true,
            description = "Write the model here.")
    private Path modelFile;

    @Option(
            names = "--features",
            paramLabel = "acdc|FIELD",
            split = ",",
            completionCandidates = FieldNames.class,
            description =
                    "Use these fields, or the AC-DC paper's 32 (default: the best of several sets). Fields: ${COMPLETION-CANDIDATES}.")
    private @Nullable List<String> fields;

    @Option(
            names = "--packets",
            paramLabel = "N",
            description = "Read this many packets of a flow (default: 3, or 10 if that is clearly better).")
    private @Nullable Integer packets;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Chooses which captures are held out together (default: 1).")
    private long seed = 1;

    @Mixin
    private DecodeOptions decoding;

    private final Terminal terminal;

    TrainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        List<FeatureSet> candidates = candidates();
        if (modelFile.equals(Output.STANDARD)) {
            throw new ParameterException(spec.commandLine(), "a model is written to a file, not to standard output");
        }
        Model model;
        try (TerminalProgress progress = new TerminalProgress(terminal)) {
            LabelledCaptures captures = LabelledCaptures.find(data, progress);
            new OutputChecks(captures.inputs(), null).check(modelFile);
            model = Trainer.train(
                    captures, candidates, FlowRules.DEFAULT.withDecoding(decoding.rules()), seed, progress);
        }
        ModelFile.write(model, modelFile);
        Output.print(terminal, Reports.validation(model));
        terminal.say("wrote " + modelFile);
        return 0;
    }

    private List<FeatureSet> candidates() {
        try {
            if (fields != null) {
                return List.of(FeatureSet.of(fields, packets == null ? FeatureSet.USUAL_PACKETS : packets));
            }
            return packets == null ? FeatureSet.defaults() : FeatureSet.defaults(packets);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    static final class FieldNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Arrays.stream(Field.values()).map(Field::id).iterator();
        }
    }
}
