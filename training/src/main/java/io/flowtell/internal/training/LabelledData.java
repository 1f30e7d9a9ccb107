package io.flowtell.internal.training;

import io.flowtell.internal.capture.CaptureInput;
import java.util.List;

/** Flows with their true labels, to train or evaluate on. It serves one reading at a time. */
public sealed interface LabelledData permits LabelledCaptures, LabelledTables, FoldedData {
    /** The label that rare names share. */
    String OTHER = "other";

    /** How many names get a label of their own. Each class costs a tree in every round, both to train and to serve. */
    int MAX_NAMED_CLASSES = 63;

    /** The files. */
    List<CaptureInput> inputs();

    /** The labels that the user is known to expect. */
    default List<String> declaredLabels() {
        return List.of();
    }

    /** Whether a flow's window is the rows above it in a table, whoever their clients are. */
    default boolean rowOrder() {
        return false;
    }

    /** Whether the labels come from the traffic itself, so that there may be any number of them. */
    default boolean byNames() {
        return false;
    }
}
