package io.flowtell.internal.training;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.labels.Labeller;
import io.flowtell.internal.netflow.JsonRecordFiles;
import io.flowtell.internal.netflow.RyuFiles;
import io.flowtell.internal.tables.NfdumpTable;
import io.flowtell.internal.tables.TableNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Captures, and where their flows' labels come from.
 *
 * @param flowExport whether they hold NetFlow or IPFIX traffic, whose records are the flows
 */
public record LabelledCaptures(
        List<CaptureInput> inputs, Labeller labeller, List<String> declaredLabels, boolean byNames, boolean flowExport)
        implements LabelledData {
    public LabelledCaptures(
            List<CaptureInput> inputs, Labeller labeller, List<String> declaredLabels, boolean byNames) {
        this(inputs, labeller, declaredLabels, byNames, false);
    }

    /** Whether some of its flows are only records, without packets. */
    public boolean hasFlowRecords() {
        return firstOfFlowRecords() != null;
    }

    /** Null if every input has packets. */
    @Nullable
    CaptureInput firstOfFlowRecords() {
        return inputs.stream()
                .filter(input -> flowExport || isOfFlowRecords(input))
                .findFirst()
                .orElse(null);
    }

    /** Whether it is nfdump's CSV, records in JSON, or a controller's replies. */
    public static boolean isOfFlowRecords(CaptureInput input) {
        return NfdumpTable.isNfdump(input.path()) || holdsJsonRecords(input) || holdsReplies(input);
    }

    static boolean holdsJsonRecords(CaptureInput input) {
        return TableNames.isJson(input.path()) && JsonRecordFiles.holdsRecords(input.path());
    }

    /** A folder may have other JSON too. */
    static boolean holdsReplies(CaptureInput input) {
        return TableNames.isJson(input.path()) && (input.named() || RyuFiles.holdsReplies(input.path()));
    }

    public LabelledCaptures ofFlowExport() {
        return new LabelledCaptures(inputs, labeller, declaredLabels, byNames, true);
    }

    /**
     * The same, with the captures of label folders shuffled, since they would come label by label. The trees follow each other,
     * and each is shuffled as it would be alone. Other captures keep their order.
     */
    public LabelledCaptures shuffledWithin(List<Path> trees, long seed) {
        if (!(labeller instanceof LabelFolders)) {
            return this;
        }
        Set<CaptureInput> ordered = new LinkedHashSet<>();
        for (Path tree : trees) {
            List<CaptureInput> below = new ArrayList<>(inputs);
            below.removeIf(input -> !input.path().startsWith(tree));
            Collections.shuffle(below, new Random(seed));
            ordered.addAll(below);
        }
        ordered.addAll(inputs);
        return new LabelledCaptures(List.copyOf(ordered), labeller, declaredLabels, byNames, flowExport);
    }

    /** Whether some file lies in a folder below these that would be its label. Folders that are named by date are none. */
    public static boolean hasLabelFolders(List<Path> paths) throws IOException {
        return !new LabelFolders(paths)
                .labels().stream().allMatch(label -> label.matches("(19|20)\\d\\d([-_.T ]?\\d\\d){0,5}"));
    }

    public static LabelledCaptures byFolder(List<Path> folders, Progress progress) throws IOException {
        LabelFolders found = new LabelFolders(folders);
        found.loose().forEach(input -> progress.onWarning(input.name() + " is in no label's folder; passed over"));
        if (found.labels().isEmpty()) {
            throw new TrainingException(
                    "found no labelled captures; name a folder that holds one folder of captures for each label");
        }
        return new LabelledCaptures(found.captures(), found, found.labels(), false);
    }

    public static LabelledCaptures byNames(List<Path> paths, Labeller names) throws IOException {
        return new LabelledCaptures(eachOnce(paths), names, List.of(), true);
    }

    public static LabelledCaptures byTable(List<Path> paths, Labeller table) throws IOException {
        return new LabelledCaptures(eachOnce(paths), table, List.of(), false);
    }

    /** A capture that was read twice would be validated on itself. */
    static List<CaptureInput> eachOnce(List<Path> paths) throws IOException {
        Map<Path, CaptureInput> inputs = new LinkedHashMap<>();
        for (CaptureInput input : CaptureInput.expand(paths)) {
            inputs.putIfAbsent(input.isStream() ? input.path() : input.path().toRealPath(), input);
        }
        if (inputs.isEmpty()) {
            throw new TrainingException("found no capture in " + paths.getFirst() + "; name pcap or pcapng files");
        }
        return List.copyOf(inputs.values());
    }
}
