package io.flowtell.benchmarks;

import java.util.Locale;

/** The traces that the speed targets are stated for. */
enum Trace {
    /** From whole captures of many protocols, it has payloads and flows of every length. */
    MIXED(10_000_000, 2_000),
    /** From captures of each flow's first packets, it is all flow set-up, scoring and output. */
    CHURN(16_000_000, 20_000);

    final int packets;
    final int concurrentCopies;

    Trace(int packets, int concurrentCopies) {
        this.packets = packets;
        this.concurrentCopies = concurrentCopies;
    }

    String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
