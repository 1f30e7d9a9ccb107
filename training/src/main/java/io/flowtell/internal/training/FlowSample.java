package io.flowtell.internal.training;

import static io.flowtell.internal.training.LabelledData.MAX_NAMED_CLASSES;
import static io.flowtell.internal.training.LabelledData.OTHER;
import static java.util.Objects.requireNonNull;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Model;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Keeps all flows of small classes and an even sample of large ones, so that memory and training time have a bound. A class
 * keeps the flows that come first in a seeded order, so the sample does not depend on the order in which they arrive.
 */
final class FlowSample implements ExampleCollector.Receiver {
    /** A name with fewer flows can be neither learnt nor validated. */
    static final int LEAST_NAMED_FLOWS = 10;

    /** It stands for many applications, so it may keep this many shares. */
    private static final int SHARES_OF_OTHER = 10;

    /** Past this many names, the rarer half are merged at once. */
    private static final int MAX_NAMES = 20_000;

    /** Only so many of the largest labels divide the flows among them, so that a flood of one-off names starves none. */
    private static final int SHARING_LABELS = 1000;

    /** However many classes there are, each may keep this many. */
    private static final int LEAST_SHARE = 200;

    private final Comparator<Example> seededOrder;
    private final Map<String, Kept> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> notes = new ArrayList<>();
    private final IntUnaryOperator mostFlows;
    private final int maxFlows;
    private final boolean byNames;
    private int share;
    private long sinceTrim;
    private long mergedFlows;

    private final class Kept {
        private final Queue<Example> lastFirst = new PriorityQueue<>(seededOrder.reversed());
        private long flows;
        private long shares = 1;

        void trim(int share) {
            while (lastFirst.size() > share * shares) {
                lastFirst.remove();
            }
        }

        /** Weighted so that they add up to all flows. */
        List<Example> examples() {
            if (lastFirst.size() == flows) {
                return List.copyOf(lastFirst);
            }
            List<Example> ordered = lastFirst.stream().sorted(seededOrder).toList();
            long size = ordered.size();
            return IntStream.range(0, ordered.size())
                    .mapToObj(i -> ordered.get(i).withWeight((int) ((i + 1) * flows / size - i * flows / size)))
                    .toList();
        }
    }

    /** @param mostFlows in all, for a number of classes; it must not rise
     * @param byNames whether rare labels are merged */
    FlowSample(IntUnaryOperator mostFlows, boolean byNames, long seed) {
        this.byNames = byNames;
        this.mostFlows = mostFlows;
        maxFlows = mostFlows.applyAsInt(1);
        share = maxFlows;
        seededOrder = Comparator.<Example>comparingLong(example -> FlowFacts.mix(
                        FlowFacts.mix(seed, example.facts().digest()),
                        example.facts().timestampNs()))
                .thenComparing(Example.ORDER);
    }

    @Override
    public void onFlow(int capture, String label, FlowFacts facts, Values values) {
        if (facts.opaque()) {
            return;
        }
        if (byNames && byLabel.size() >= MAX_NAMES) {
            mergeBeyond(MAX_NAMES / 2, 0);
        }
        Kept kept =
                byLabel.computeIfAbsent(label.equalsIgnoreCase(Model.UNKNOWN) ? Model.UNKNOWN : label, _ -> new Kept());
        kept.flows++;
        kept.lastFirst.add(new Example(capture, 0, facts, values));
        kept.trim(share);
        if (++sinceTrim == maxFlows) {
            sinceTrim = 0;
            trimTo(maxFlows);
        }
    }

    /** Ends the sampling. The labels are sorted. */
    Dataset toDataset(List<Feature> columns) {
        if (byNames) {
            mergeBeyond(MAX_NAMED_CLASSES, LEAST_NAMED_FLOWS);
        }
        if (mergedFlows > 0) {
            requireNonNull(byLabel.get(OTHER)).shares = SHARES_OF_OTHER;
            notes.add(String.format(
                    Locale.ROOT,
                    "Merged into %s: %,d flows whose names had under %d, or were not among the %d commonest.",
                    OTHER,
                    mergedFlows,
                    LEAST_NAMED_FLOWS,
                    MAX_NAMED_CLASSES));
        }
        trimTo(mostFlows.applyAsInt(Math.max(1, byLabel.size())));
        List<String> labels = new ArrayList<>();
        List<Example> examples = new ArrayList<>();
        byLabel.forEach((label, kept) -> {
            kept.examples().forEach(example -> examples.add(example.withLabel(labels.size())));
            labels.add(label);
        });
        examples.sort(Example.ORDER);
        long flows = byLabel.values().stream().mapToLong(kept -> kept.flows).sum();
        if (examples.size() < flows) {
            notes.add(String.format(
                    Locale.ROOT,
                    "Sampled %,d of %,d flows, %,d of each large label; each counts for those that it stands for.",
                    examples.size(),
                    flows,
                    share));
        }
        return new Dataset(labels, columns, examples);
    }

    /** What was merged and sampled, a sentence each. */
    List<String> notes() {
        return notes;
    }

    /** Makes one class, {@link LabelledData#OTHER}, of the labels beyond the commonest so many, and of those with fewer flows than this. */
    private void mergeBeyond(int commonest, int leastFlows) {
        // Each part is whole up to the share, so the first so many of them all are an even sample.
        trimTo(maxFlows);
        List<Map.Entry<String, Long>> named = byLabel.entrySet().stream()
                .filter(entry -> !entry.getKey().equalsIgnoreCase(OTHER))
                .map(entry -> Map.entry(entry.getKey(), entry.getValue().flows))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        for (int rank = 0; rank < named.size(); rank++) {
            if (rank >= commonest || named.get(rank).getValue() < leastFlows) {
                Kept merged = requireNonNull(byLabel.remove(named.get(rank).getKey()));
                Kept other = byLabel.computeIfAbsent(OTHER, _ -> new Kept());
                other.flows += merged.flows;
                other.lastFirst.addAll(merged.lastFirst);
                other.trim(share);
                mergedFlows += merged.flows;
            }
        }
    }

    /** Lowers the share to the most with which the classes together keep no more than this. */
    private void trimTo(int total) {
        long[] sizes = byLabel.values().stream()
                .mapToLong(kept -> kept.flows)
                .sorted()
                .skip(Math.max(0, byLabel.size() - SHARING_LABELS))
                .toArray();
        long left = total;
        for (int i = 0; i < sizes.length; i++) {
            long even = left / (sizes.length - i);
            if (sizes[i] > even) {
                share = Math.min(share, (int) Math.max(LEAST_SHARE, even));
                break;
            }
            left -= sizes[i];
        }
        byLabel.values().forEach(kept -> kept.trim(share));
    }
}
