package io.flowtell.internal.inline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel tells of its connection tracking. Thread-safe. */
final class Tracking {
    private final Path settings;
    private long lastCount;

    Tracking() {
        this(Path.of("/proc/sys/net/netfilter"));
    }

    Tracking(Path settings) {
        this.settings = settings;
    }

    /** 0 also if tracking is not loaded. */
    long connections() {
        return read("nf_conntrack_count", 0);
    }

    /** The queueing rule matches nothing without the counts. Installing it switches them on. */
    boolean countsPackets() {
        return read("nf_conntrack_acct", 1) != 0;
    }

    /** Whether most connections have gone since the last call, as when the table is flushed. */
    synchronized boolean wasFlushed() {
        long before = lastCount;
        lastCount = connections();
        return lastCount < before / 2;
    }

    private long read(String name, long otherwise) {
        try {
            // Files.readString would take the first byte alone: a sysctl answers only its first read.
            return Long.parseLong(Files.readAllLines(settings.resolve(name)).getFirst());
        } catch (IOException e) {
            return otherwise;
        }
    }
}
