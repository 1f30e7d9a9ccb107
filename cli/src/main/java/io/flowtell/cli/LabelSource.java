package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.labels.Labeller;
import io.flowtell.internal.labels.NameLabeller;
import io.flowtell.internal.labels.NameRules;
import io.flowtell.internal.labels.OwnRowsLabeller;
import io.flowtell.internal.labels.TableLabeller;
import io.flowtell.internal.tables.NfdumpTable;
import io.flowtell.internal.tables.TableFiles;
import io.flowtell.internal.training.LabelledCaptures;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.LabelledTables;
import io.flowtell.internal.training.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Where flows' labels come from. */
final class LabelSource {
    private static final String FOLDER = "folder";
    private static final String NAMES = "names";

    @Spec(Spec.Target.MIXEE)
    private CommandSpec spec;

    @Option(
            names = "--label-by",
            paramLabel = "folder|names|FILE",
            description =
                    "Label flows by their capture's folder, by the server names that they show, or by a CSV of files, hosts or 5-tuples (default: folder if there are label folders, else names).")
    private @Nullable String source;

    @Option(
            names = "--rules",
            paramLabel = "FILE",
            description = "For names: a CSV of more domains and address ranges for applications.")
    private @Nullable Path rulesFile;

    LabelledData find(List<Path> data, boolean flowExport, Progress progress) throws IOException {
        LabelledData found = label(data, progress);
        if (!(found instanceof LabelledCaptures captures)) {
            if (flowExport) {
                throw new ParameterException(spec.commandLine(), FlowExportOptions.NOT_FOR_TABLES);
            }
            return found;
        }
        if (captures.byNames()
                && (flowExport || captures.inputs().stream().allMatch(LabelledCaptures::isOfFlowRecords))) {
            throw new ParameterException(
                    spec.commandLine(),
                    "flow records show no names; put the files in a folder for each label, or give --label-by FILE");
        }
        return flowExport ? captures.ofFlowExport() : captures;
    }

    private LabelledData label(List<Path> data, Progress progress) throws IOException {
        LabelledTables tables = LabelledTables.find(data);
        if (tables != null) {
            if (isGiven()) {
                throw new ParameterException(
                        spec.commandLine(),
                        "a table of features has its labels in a column; leave out --label-by and --rules");
            }
            return tables;
        }
        if (!isGiven() && !LabelledCaptures.hasLabelFolders(data)) {
            List<Path> records = TableFiles.unlessCaptures(CaptureInput.expand(data)).stream()
                    .map(CaptureInput::path)
                    .filter(NfdumpTable::isNfdump)
                    .toList();
            if (!records.isEmpty()) {
                return LabelledCaptures.byTable(records, new OwnRowsLabeller());
            }
        }
        if (rulesFile == null
                && (source == null ? LabelledCaptures.hasLabelFolders(data) : source.equalsIgnoreCase(FOLDER))) {
            return LabelledCaptures.byFolder(data, progress);
        }
        return byNames() ? LabelledCaptures.byNames(data, labeller()) : LabelledCaptures.byTable(data, labeller());
    }

    boolean isGiven() {
        return source != null || rulesFile != null;
    }

    /** Whether the {@link #labeller} goes by names. */
    boolean byNames() {
        return source == null || source.equalsIgnoreCase(NAMES);
    }

    /** For traffic that lies in no label folders. */
    Labeller labeller() throws IOException {
        if (source == null || byNames()) {
            return new NameLabeller(
                    rulesFile == null
                            ? NameRules.shipped()
                            : NameRules.shipped().extendedBy(rulesFile));
        }
        if (rulesFile != null) {
            throw new ParameterException(spec.commandLine(), "--rules applies only to --label-by names");
        }
        if (source.equalsIgnoreCase(FOLDER)) {
            throw new ParameterException(
                    spec.commandLine(), "live traffic lies in no folder; use --label-by names, or a CSV file");
        }
        if (!Files.exists(Path.of(source))) {
            throw new ParameterException(
                    spec.commandLine(), "--label-by takes folder, names or a CSV file, and there is no file " + source);
        }
        return TableLabeller.read(Path.of(source));
    }

    /** Checks that protect these captures, the model and the files of labels. */
    OutputChecks checks(List<CaptureInput> captures, @Nullable Path model) {
        List<Path> files = Stream.of(rulesFile, source == null ? null : Path.of(source))
                .filter(Objects::nonNull)
                .toList();
        return new OutputChecks(captures, model).besides(files);
    }
}
