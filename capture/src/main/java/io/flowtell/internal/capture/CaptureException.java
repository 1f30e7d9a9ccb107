package io.flowtell.internal.capture;

import java.io.IOException;

/** An input that cannot be read as a capture. The message is one line, fit to show to the user. */
public final class CaptureException extends IOException {
    private static final long serialVersionUID = 1L;

    public CaptureException(String message) {
        super(message);
    }
}
