package io.flowtell.cli;

import io.flowtell.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Describe a model: its labels, features, flow rules and validation scores.")
final class InspectCommand implements Callable<Integer> {
    @Parameters(paramLabel = "MODEL", arity = "0..1", description = "The model file (default: the starter model).")
    private @Nullable Path modelFile;

    private final Terminal terminal;

    InspectCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        Output.print(terminal, Reports.model(ModelFile.readOrStarter(modelFile)));
        return 0;
    }
}
