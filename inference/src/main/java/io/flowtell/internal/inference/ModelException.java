package io.flowtell.internal.inference;

import java.io.IOException;

/** A file that cannot be used as a model. The message is one line, fit to show to the user. */
public final class ModelException extends IOException {
    private static final long serialVersionUID = 1L;

    public ModelException(String message) {
        super(message);
    }
}
