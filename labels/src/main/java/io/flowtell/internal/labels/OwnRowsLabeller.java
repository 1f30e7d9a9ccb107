package io.flowtell.internal.labels;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.encoder.Flow;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Labels the flows in each of nfdump's CSV files by that file's own column of labels. One file's rows are held at a time. */
public final class OwnRowsLabeller implements Labeller {
    private final List<String> earlierWarnings = new ArrayList<>();
    private @Nullable TableLabeller current;

    @Override
    public void beginCapture(CaptureInput capture) throws IOException {
        if (current != null) {
            earlierWarnings.addAll(current.warnings());
            current = null;
        }
        current = TableLabeller.read(capture.path());
        current.beginCapture(capture);
    }

    @Override
    public @Nullable Label labelOf(Flow flow) {
        return current == null ? null : current.labelOf(flow);
    }

    @Override
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(earlierWarnings);
        if (current != null) {
            warnings.addAll(current.warnings());
        }
        return warnings;
    }
}
