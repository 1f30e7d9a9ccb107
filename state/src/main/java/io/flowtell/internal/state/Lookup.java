package io.flowtell.internal.state;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;

/**
 * A search of a state file. It only reads, and neither waits for the file's writer nor delays it.
 *
 * @param endpoints none for all flows, one for all of its flows, or two, in either order, for those between them
 * @param protocol empty for any
 */
public record Lookup(List<Endpoint> endpoints, OptionalInt protocol) {
    public interface Receiver {
        void accept(StoredVerdict verdict) throws IOException;
    }

    /** Passes on the matches, in no defined order. */
    public void run(Path file, Receiver receiver) throws IOException {
        long nowMs = System.currentTimeMillis();
        try (StateReader reader = new StateReader(file)) {
            reader.forEach(entry -> {
                if (protocol.orElse(entry.protocol()) == entry.protocol() && (matches(entry, 0) || matches(entry, 1))) {
                    receiver.accept(StoredVerdict.of(entry, nowMs));
                }
            });
        }
    }

    private boolean matches(Entry entry, int firstSide) {
        for (int i = 0; i < endpoints.size(); i++) {
            if (!endpoints.get(i).covers(entry.endpoint(firstSide ^ i))) {
                return false;
            }
        }
        return true;
    }
}
