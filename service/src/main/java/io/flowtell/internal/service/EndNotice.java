package io.flowtell.internal.service;

import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.PacketHandler;
import java.io.IOException;

/** Passes a source on, and tells of its end before the pipeline ends the open flows. */
record EndNotice(LiveSource source, Runnable onEnd) implements LiveSource {
    @Override
    public int poll(PacketHandler handler) throws IOException {
        int count = END;
        try {
            count = source.poll(handler);
            return count;
        } finally {
            if (count == END) {
                onEnd.run();
            }
        }
    }

    @Override
    public void stop() {
        source.stop();
    }

    @Override
    public String trouble() {
        return source.trouble();
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
