package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** What the writers of verdicts share: a buffer, and the text of each label and classifier, worked out once. One worker owns it. */
abstract class RowWriter implements VerdictSink {
    /** More than any row needs beside its label and its classifier's name. */
    private static final int FIXED_ROW_BYTES = 1024;

    final VerdictNames names;
    TextBuffer text;
    TextBuffer.Literal[] labels = {};
    TextBuffer.Literal[] classifiers = {};

    RowWriter(VerdictNames names, Consumer<ByteBuffer> output) {
        this.names = names;

        text = new TextBuffer(FIXED_ROW_BYTES, output);
    }

    /** With whatever fixed text surrounds it. */
    abstract String labelText(String label);

    /** @param flowClass empty if the verdict names none */
    abstract String classifierText(String classifier, String flowClass);

    @Override
    public final void flush() {
        text.flush();
    }

    /** Comes before each row, since a new model brings new names. */
    final void beginRow(Flow flow) {
        if (flow.label() >= labels.length || flow.classifier() >= classifiers.length) {
            learnNames();
        }
    }

    static TextBuffer.Literal literal(String... parts) {
        return new TextBuffer.Literal(String.join("", parts));
    }

    private void learnNames() {
        List<String> labelNames = names.labels();
        labels = new TextBuffer.Literal[labelNames.size()];
        int longestLabel = 0;
        for (int i = 0; i < labels.length; i++) {
            labels[i] = literal(labelText(labelNames.get(i)));
            longestLabel = Math.max(longestLabel, labels[i].length());
        }
        List<String> classifierNames = names.classifiers();
        classifiers = new TextBuffer.Literal[classifierNames.size()];
        int longestName = 0;
        for (int i = 0; i < classifiers.length; i++) {
            classifiers[i] = literal(
                    classifierText(classifierNames.get(i), names.flowClasses().get(i)));
            longestName = Math.max(longestName, classifiers[i].length());
        }
        text = text.withRoomFor(FIXED_ROW_BYTES + longestLabel + longestName);
    }
}
