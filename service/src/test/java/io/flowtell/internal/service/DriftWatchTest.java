package io.flowtell.internal.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.pipeline.LabelTotals;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DriftWatchTest {
    private static final Duration TICK = Duration.ofMillis(250);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Map<String, Double> USUAL = Map.of("web", 0.6, "dns", 0.28, "video", 0.1, "unknown", 0.02);
    private static final Map<String, Double> MORE_VIDEO =
            Map.of("web", 0.25, "dns", 0.28, "video", 0.45, "unknown", 0.02);
    private static final Map<String, Double> MORE_UNKNOWN =
            Map.of("web", 0.6, "dns", 0.28, "video", 0.1, "unknown", 0.16);
    private static final Map<String, Double> SCAN = Map.of("unknown", 0.5, "dns", 0.5);

    @Property(tries = 25, seed = "1")
    void chanceRaisesNoAlarmHoweverManyLabelsAreRare(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 1500) int labels,
            @ForAll @IntRange(max = 100) int unknownPercent) {
        Map<String, Double> weights = new HashMap<>(Map.of("unknown", unknownPercent / 100.0));
        IntStream.range(0, labels)
                .forEach(label -> weights.put("label" + label, (1 - unknownPercent / 100.0) / labels));

        assertThat(new Link(false, seed).carry(weights, 1000, 100, TICK).log).isEmpty();
    }

    @Property(tries = 25, seed = "2")
    void aLastingShiftInAShortReplayIsToldOnce(
            @ForAll long seed, @ForAll boolean ofUnknown, @ForAll @IntRange(min = 6, max = 16) int ticksBefore) {
        Link link = new Link(false, seed).carry(USUAL, 2000, ticksBefore, TICK);
        Map<String, Double> shifted = ofUnknown ? MORE_UNKNOWN : MORE_VIDEO;

        assertThat(link.carry(shifted, 2000, 2, TICK).log).isEmpty();
        assertThat(link.carry(shifted, 2000, 6, TICK).log)
                .singleElement()
                .asString()
                .startsWith(ofUnknown ? "drift in the unknown rate" : "drift in the label mix");
        assertThat(link.carry(shifted, 2000, 20, TICK).log).hasSize(1);
    }

    @Property(tries = 25, seed = "3")
    void aBurstRaisesNoAlarmEvenWhileTheReferenceIsTaken(
            @ForAll long seed, @ForAll @IntRange(max = 90) int secondsBefore) {
        Duration second = Duration.ofSeconds(1);
        Link link =
                new Link(true, seed).carry(USUAL, 150, secondsBefore, second).carry(SCAN, 5000, 10, second);

        assertThat(link.carry(USUAL, 150, 200, second).log).isEmpty();
    }

    @Property(tries = 25, seed = "4")
    void oneCaptureOfOneApplicationRaisesNoAlarm(
            @ForAll long seed, @ForAll @IntRange(min = 60, max = 120) int ticksBefore) {
        Link link =
                new Link(false, seed).carry(USUAL, 100, ticksBefore, TICK).carry(Map.of("video", 1.0), 100, 20, TICK);

        assertThat(link.carry(USUAL, 100, 100, TICK).log).isEmpty();
    }

    @Test
    void aQuietLinkRaisesNoAlarm() {
        Link link = new Link(true, 1).carry(USUAL, 2000, 24, HOUR);

        assertThat(link.carry(SCAN, 2, 24 * 30, HOUR).carry(SCAN, 0, 24 * 30, HOUR).log)
                .isEmpty();
    }

    @Test
    void overMonthsNightsPassAndAShiftIsToldWithinThirtyHours() {
        Link link = new Link(true, 1).carry(USUAL, 300, 24 * 4, HOUR);
        for (int day = 0; day < 90; day++) {
            link.carry(SCAN, 300, 12, HOUR).carry(USUAL, 300, 12, HOUR);
        }

        assertThat(link.log).isEmpty();
        assertThat(link.carry(MORE_VIDEO, 300, 30, HOUR).log)
                .singleElement()
                .asString()
                .contains("'video'");
    }

    @Test
    void aSlowCreepAddsUp() {
        Link link = new Link(true, 1);
        for (int day = 0; day < 100; day++) {
            link.carry(Map.of("web", 1 - day / 1000.0, "unknown", day / 1000.0), 300, 24, HOUR);
        }

        assertThat(link.log).filteredOn(line -> line.startsWith("drift")).hasSize(1);
    }

    @Test
    void metricsFollowADriftAndItsEnd() {
        Link link = new Link(false, 1);
        assertThat(link.metric("unknown_rate", "reference")).isNaN();

        link.carry(USUAL, 5000, 8, TICK).carry(MORE_UNKNOWN, 5000, 4, TICK);
        assertThat(link.metric("unknown_rate", "reference")).isCloseTo(0.02, within(0.005));
        assertThat(link.metric("unknown_rate", "recent")).isCloseTo(0.14, within(0.01));
        assertThat(link.metric("label_mix_distance", "")).isLessThan(0.01);
        assertThat(link.metric("drifting", "unknown_rate")).isOne();
        assertThat(link.metric("drifting", "label_mix")).isZero();

        assertThat(link.carry(USUAL, 5000, 4, TICK).log).hasSize(2).endsWith("the unknown rate is back to normal");
        assertThat(link.metric("drifting", "unknown_rate")).isZero();
        assertThat(link.metric("drift_events", "unknown_rate")).isOne();
    }

    @Test
    void aChangeThatStaysBecomesTheReference() {
        Link link = new Link(false, 1).carry(USUAL, 1500, 8, TICK).carry(MORE_VIDEO, 1500, 200, TICK);

        assertThat(link.log).hasSize(2).last().asString().endsWith("is now the reference");
        assertThat(link.metric("drifting", "label_mix")).isZero();
        assertThat(link.carry(USUAL, 1500, 100, TICK).metric("drift_events", "label_mix"))
                .isEqualTo(2);
    }

    @Test
    void aNewModelStartsAfreshAndKeepsTheCount() {
        Link link = new Link(false, 1).carry(USUAL, 2000, 8, TICK).carry(MORE_UNKNOWN, 2000, 4, TICK);
        link.watch.restart();

        assertThat(link.metric("drifting", "unknown_rate")).isZero();
        assertThat(link.carry(Map.of("mail", 1.0), 2000, 30, TICK).log).hasSize(1);
        assertThat(link.metric("unknown_rate", "reference")).isZero();
        assertThat(link.metric("drift_events", "unknown_rate")).isOne();
    }

    @Test
    void labelsStayTextOnOneLine() {
        Link link = new Link(false, 1)
                .carry(Map.of("%s$1\n\033[2J", 1.0), 1000, 6, TICK)
                .carry(Map.of("x".repeat(500), 1.0), 1000, 4, TICK);

        assertThat(link.log)
                .containsExactly(
                        "drift in the label mix: '" + "x".repeat(60) + "...' from 0.0% to 100.0% of known flows,"
                                + " '%s$1  [2J' from 100.0% to 0.0%; if labels now look wrong, retrain the model or use classify --learn");
    }

    /** Shows a watch random flows, on a clock of its own. */
    private static final class Link {
        final List<String> log = new ArrayList<>();
        final DriftWatch watch;

        private final Map<String, Long> flows = new HashMap<>();
        private final SplittableRandom random;
        private long nowNs;

        Link(boolean realTime, long seed) {
            watch = new DriftWatch(realTime, log::add);
            random = new SplittableRandom(seed);
            nowNs = seed;
        }

        Link carry(Map<String, Double> weights, int flowsAStep, int steps, Duration step) {
            List<String> labels = weights.keySet().stream().sorted().toList();
            double[] bounds = labels.stream().mapToDouble(weights::get).toArray();
            Arrays.parallelPrefix(bounds, Double::sum);
            for (int done = 0; done < steps; done++) {
                for (int flow = 0; flow < flowsAStep; flow++) {
                    int place = Arrays.binarySearch(bounds, random.nextDouble(bounds[bounds.length - 1]));
                    flows.merge(labels.get(place < 0 ? -place - 1 : place), 1L, Long::sum);
                }
                nowNs += step.toNanos();
                watch.observe(
                        flows.entrySet().stream()
                                .map(entry -> new LabelTotals.Total(entry.getKey(), entry.getValue(), 0, 0))
                                .toList(),
                        nowNs);
            }
            return this;
        }

        /** @param labelValue empty for a metric without labels */
        double metric(String name, String labelValue) {
            return watch.metrics().stream()
                    .filter(metric -> metric.getMetadata().getName().equals("flowtell_" + name))
                    .flatMap(metric -> metric.getDataPoints().stream())
                    .filter(point -> labelValue.isEmpty()
                            || point.getLabels().getValue(0).equals(labelValue))
                    .mapToDouble(point -> point instanceof GaugeSnapshot.GaugeDataPointSnapshot gauge
                            ? gauge.getValue()
                            : ((CounterSnapshot.CounterDataPointSnapshot) point).getValue())
                    .findFirst()
                    .orElseThrow();
        }
    }
}
