package io.flowtell.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.pipeline.VerdictNames;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Puts updates in the map, on the writer's thread. One that the map fails to take is counted, and never thrown. */
final class MapWriter implements UpdateQueue.Handler {
    /** A failure can take seconds, as when a lock is never released, so it is not tried again for each update. */
    static final long RETRY_AFTER_MS = 30_000;

    private final VerdictMap map;
    private final VerdictNames names;
    private final AtomicLong missed;
    private final Consumer<Throwable> firstFailure;
    private final Map<String, byte[]> encodedNames = new HashMap<>();
    private long nowMs;
    private long retryAtMs;
    private boolean failedBefore;

    MapWriter(VerdictMap map, VerdictNames names, AtomicLong missed, Consumer<Throwable> firstFailure) {
        this.map = map;
        this.names = names;
        this.missed = missed;
        this.firstFailure = firstFailure;
    }

    void setTime(long nowMs) {
        this.nowMs = nowMs;
    }

    @Override
    public void onUpdate(Entry entry, int label, int classifier, boolean continues) {
        if (nowMs < retryAtMs) {
            missed.incrementAndGet();
            return;
        }
        try {
            entry.complete(
                    encoded(names.labels().get(label)),
                    encoded(names.classifiers().get(classifier)),
                    nowMs);
            map.put(entry, continues, nowMs);
        } catch (RuntimeException | InternalError e) { // The latter is how the JVM reports a fault in a mapped file.
            missed.incrementAndGet();
            retryAtMs = nowMs + RETRY_AFTER_MS;
            if (!failedBefore) {
                failedBefore = true;
                firstFailure.accept(e);
            }
        }
    }

    private byte[] encoded(String name) {
        return encodedNames.computeIfAbsent(name, text -> text.getBytes(UTF_8));
    }
}
