package io.flowtell.cli;

import io.flowtell.inference.Model;
import io.flowtell.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Describe a model: its flow rules, ranking of fields, classifiers and labels.")
final class InspectCommand implements Callable<Integer> {
    @Parameters(paramLabel = "MODEL", arity = "0..1", description = "The model file (default: the starter model).")
    private @Nullable Path modelFile;

    @Option(names = "--candidates", description = "List every classifier that training tried, and nothing else.")
    private boolean listCandidates;

    private final Terminal terminal;

    InspectCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Model model = ModelFile.readOrStarter(modelFile);
        Output.print(terminal, listCandidates ? ModelReports.candidates(model) : ModelReports.model(model));
        return 0;
    }
}
