package io.flowtell.internal.training;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.labels.Evidence;
import io.flowtell.internal.labels.Label;
import io.flowtell.internal.labels.Labeller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Labels by folders of the form {@code <label>/<captures>}. Folder names that differ only in letter case are one label. */
final class LabelFolders implements Labeller {
    private final Map<String, List<CaptureInput>> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<CaptureInput, Label> labelOfCapture = new HashMap<>();
    private final List<CaptureInput> loose = new ArrayList<>();
    private @Nullable Label current;

    LabelFolders(List<Path> folders) throws IOException {
        Map<Path, String> labelOfFile = new HashMap<>();
        for (Path folder : folders) {
            for (CaptureInput input : CaptureInput.expand(List.of(folder))) {
                if (!Files.isDirectory(folder)
                        || folder.relativize(input.path()).getNameCount() < 2) {
                    loose.add(input);
                    continue;
                }
                String label = folder.relativize(input.path()).getName(0).toString();
                String earlier = labelOfFile.putIfAbsent(input.path().toRealPath(), label);
                if (earlier == null) {
                    byLabel.computeIfAbsent(label, _ -> new ArrayList<>()).add(input);
                } else if (!earlier.equalsIgnoreCase(label)) {
                    throw new TrainingException(
                            input.name() + " is also under the label " + earlier + "; keep it under one of the two");
                }
            }
        }
        if (byLabel.containsKey("train") && byLabel.containsKey("test")) {
            throw new TrainingException(
                    "the folders 'train' and 'test' would be taken for labels; name one of the two");
        }
        byLabel.forEach((label, inputs) ->
                inputs.forEach(input -> labelOfCapture.put(input, new Label(label, Evidence.FOLDER))));
    }

    List<String> labels() {
        return List.copyOf(byLabel.keySet());
    }

    /** Label by label. */
    List<CaptureInput> captures() {
        return byLabel.values().stream().flatMap(List::stream).toList();
    }

    /** The files that are in no label's folder. */
    List<CaptureInput> loose() {
        return loose;
    }

    @Override
    public void beginCapture(CaptureInput capture) {
        current = labelOfCapture.get(capture);
    }

    @Override
    public @Nullable Label labelOf(Flow flow) {
        return current;
    }
}
