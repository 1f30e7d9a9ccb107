package io.flowtell.internal.training;

import java.io.IOException;

/** Data or a machine that cannot be trained or evaluated on. The message is one line, fit to show to the user. */
public final class TrainingException extends IOException {
    private static final long serialVersionUID = 1L;

    public TrainingException(String message) {
        super(message);
    }

    TrainingException(String message, Throwable cause) {
        super(message, cause);
    }

    static TrainingException nothingTellsApart() {
        return new TrainingException(
                "found nothing that tells the labels apart; record more traffic or choose other features");
    }

    static TrainingException nothingVaries() {
        return new TrainingException("all flows look the same in these features; choose others");
    }
}
