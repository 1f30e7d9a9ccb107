package io.flowtell.internal.training;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sets how strange a flow may be, from how strange held-out flows were. */
final class Limits {
    private final IntUnaryOperator weightOf;
    private final float[] strangeness;
    private final double rate;

    /** @param rate the share of new flows like these that may be turned away */
    Limits(List<Example> heldOut, float[] strangeness, double rate) {
        this(flow -> heldOut.get(flow).weight(), strangeness, rate);
    }

    Limits(IntUnaryOperator weightOf, float[] strangeness, double rate) {
        this.weightOf = weightOf;
        this.strangeness = strangeness;
        this.rate = rate;
    }

    float overall() {
        return limit(strangestFirst().toList());
    }

    /**
     * Each class gets its own, from the flows that were given it. Under one limit, a few varied classes would use up the rate and
     * leave the uniform ones wide open. A class with too few flows to show its share gets at least the overall limit.
     */
    List<Float> byClass(IntUnaryOperator classOf, int classes) {
        Map<Integer, List<Integer>> given = strangestFirst().collect(Collectors.groupingBy(classOf::applyAsInt));
        float overall = overall();
        return IntStream.range(0, classes)
                .mapToObj(label -> given.getOrDefault(label, List.of()))
                .map(flows -> rate * (flows.size() + 1) >= 1 ? limit(flows) : Math.max(limit(flows), overall))
                .toList();
    }

    private Stream<Integer> strangestFirst() {
        return IntStream.range(0, strangeness.length)
                .boxed()
                .sorted(Comparator.comparingDouble(flow -> -strangeness[flow]));
    }

    /** One flow fewer than the rate lies beyond it, since the next flow may be stranger than any of these. */
    private float limit(List<Integer> strangestFirst) {
        double weight =
                strangestFirst.stream().mapToDouble(weightOf::applyAsInt).sum();
        double allowed = weight / Math.max(1, strangestFirst.size()) * (rate * (strangestFirst.size() + 1) - 1);
        for (int flow : strangestFirst) {
            allowed -= weightOf.applyAsInt(flow);
            if (allowed < 0) {
                return strangeness[flow];
            }
        }
        return 0;
    }
}
