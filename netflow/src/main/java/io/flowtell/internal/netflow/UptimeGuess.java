package io.flowtell.internal.netflow;

/**
 * The uptime of an IPFIX exporter that dates flows by it, but has not said when it started. No flow ends after its export, so
 * the one that was exported most promptly gives the best guess.
 */
final class UptimeGuess {
    /** A flow that seems to have waited longer shows that the exporter has restarted. */
    private static final int MAX_WAIT_MS = 600_000;

    private boolean made;
    private int offsetMs;

    /** Returns the uptime at the export. Uptimes wrap at 32 bits. */
    int at(long exportMs, int flowEndUptimeMs) {
        int seen = flowEndUptimeMs - (int) exportMs;
        int waitMs = offsetMs - seen;
        if (!made || waitMs < 0 || waitMs > MAX_WAIT_MS) {
            made = true;
            offsetMs = seen;
        }
        return (int) exportMs + offsetMs;
    }
}
