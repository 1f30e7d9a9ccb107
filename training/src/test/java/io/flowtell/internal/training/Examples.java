package io.flowtell.internal.training;

/** Invented examples. */
final class Examples {
    private Examples() {}

    static FlowFacts facts(long timestampNs, boolean showsHello) {
        return new FlowFacts(timestampNs, 9, false, false, showsHello, 1, 2, 0, 443, FlowFacts.mix(5, timestampNs));
    }

    static Example of(int capture, int label, long timestampNs, float... values) {
        return new Example(capture, label, facts(timestampNs, false), new Values(values));
    }
}
