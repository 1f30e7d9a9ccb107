package io.flowtell.training;

import io.flowtell.capture.CaptureFiles;
import io.flowtell.capture.CaptureInput;
import io.flowtell.encoder.FlowCounter;
import io.flowtell.pipeline.Pipeline;
import io.flowtell.pipeline.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * Captures in folders of the form {@code <label>/<captures>}. Folder names that differ only in letter case are one label.
 *
 * @param labels sorted
 */
public record LabelledCaptures(List<String> labels, List<Capture> captures) {
    /** The label is an index into the labels. */
    public record Capture(CaptureInput input, int label) {}

    public static LabelledCaptures find(List<Path> folders, Progress progress) throws IOException {
        Map<String, List<CaptureInput>> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Map<Path, String> labelOfFile = new HashMap<>();
        for (Path folder : folders) {
            for (CaptureInput input : CaptureInput.expand(List.of(folder))) {
                Path relative = folder.relativize(input.path());
                if (!Files.isDirectory(folder) || relative.getNameCount() < 2) {
                    progress.onWarning(input.name() + " is in no label's folder; passed over");
                    continue;
                }
                String label = relative.getName(0).toString();
                String earlier = labelOfFile.putIfAbsent(input.path().toRealPath(), label);
                if (earlier == null) {
                    byLabel.computeIfAbsent(label, _ -> new ArrayList<>()).add(input);
                } else if (!earlier.equalsIgnoreCase(label)) {
                    throw new TrainingException(
                            input.name() + " is also under the label " + earlier + "; keep it under one of the two");
                }
            }
        }
        if (byLabel.isEmpty()) {
            throw new TrainingException(
                    "found no labelled captures; name a folder that holds one folder of captures for each label");
        }
        if (byLabel.containsKey("train") && byLabel.containsKey("test")) {
            throw new TrainingException(
                    "the folders 'train' and 'test' would be taken for labels; name one of the two");
        }
        List<String> labels = new ArrayList<>();
        List<Capture> captures = new ArrayList<>();
        byLabel.forEach((label, inputs) -> {
            inputs.forEach(input -> captures.add(new Capture(input, labels.size())));
            labels.add(label);
        });
        return new LabelledCaptures(List.copyOf(labels), List.copyOf(captures));
    }

    public List<CaptureInput> inputs() {
        return captures.stream().map(Capture::input).toList();
    }

    /**
     * Replays each capture on its own, so that no flow runs from one into the next.
     *
     * @param before told the index of each capture before its first packet
     */
    void replayEach(Pipeline pipeline, IntConsumer before, Progress progress) throws IOException {
        progress.onStage("Reading captures", captures.size());
        try (CaptureFiles files = new CaptureFiles(progress::onWarning)) {
            for (int capture = 0; capture < captures.size(); capture++) {
                if (files.open(List.of(captures.get(capture).input()))) {
                    before.accept(capture);
                    pipeline.replay(files);
                }
                progress.onStep();
            }
        }
        Statistics statistics = pipeline.statistics();
        statistics.warnings().forEach(progress::onWarning);
        if (statistics.count(FlowCounter.FLOWS) == 0) {
            throw new TrainingException("the captures hold no flows; check them with tcpdump -r");
        }
    }
}
