package io.flowtell.internal.service;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;

/** Builds the Prometheus counters of a service and of its deployment. */
public final class Counters {
    static final String PREFIX = "flowtell_";

    private Counters() {}

    /** The name gets Flowtell's prefix. */
    public static CounterSnapshot.Builder named(String name, String help) {
        return CounterSnapshot.builder().name(PREFIX + name).help(help);
    }

    /** The labels are names and values in turn. */
    public static CounterDataPointSnapshot point(long count, String... labels) {
        return CounterDataPointSnapshot.builder()
                .value((double) count)
                .labels(Labels.of(labels))
                .build();
    }
}
