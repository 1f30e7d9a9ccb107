package io.flowtell.cli;

import io.flowtell.training.LabelledData;
import io.flowtell.training.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The data to train or evaluate on, and where its labels come from. */
final class LabelOptions {
    @Parameters(
            paramLabel = "DATA",
            arity = "1..*",
            description =
                    "Captures; folders that hold one folder of captures for each label; or CSV or ARFF tables with a label column.")
    private List<Path> data;

    @Mixin
    private LabelSource labels;

    @Option(names = "--flow-export", description = FlowExportOptions.IN_CAPTURES)
    private boolean flowExport;

    LabelledData find(Progress progress) throws IOException {
        Sources.refuseUrls(data);
        return labels.find(data, flowExport, progress);
    }

    /** Checks that protect these captures, the model and the files of labels. */
    OutputChecks checks(LabelledData captures, @Nullable Path model) {
        return labels.checks(captures.inputs(), model);
    }
}
