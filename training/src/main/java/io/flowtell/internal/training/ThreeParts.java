package io.flowtell.internal.training;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.encoder.Feature;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.agrona.collections.Long2LongHashMap;

/**
 * Deals a data set once: 70% of each label to learn from, 15% to choose by, and 15% to be held out. It deals whole captures if a
 * label has enough, else whole clients, and else cuts the label's flows into three runs of time. Every window is cut off before the
 * latest flow in it that belongs to another part.
 */
final class ThreeParts extends Holdout {
    private static final int TRAINING = 0;
    private static final int VALIDATION = 1;
    private static final int TEST = 2;
    private static final double[] SHARES = {0.7, 0.15, 0.15};

    /** Whole captures or clients that would leave less of a label to learn from are no way to deal it. */
    private static final double LEAST_TRAINING_SHARE = 0.25;

    private enum Unit {
        CAPTURES,
        CLIENTS,
        RUNS_OF_TIME
    }

    private final Dataset masked;
    private final int[] partOfExample;
    private final Unit[] unitOfLabel;

    /** @param rowOrder whether the windows run over all clients, so that those cannot be dealt */
    ThreeParts(Dataset data, boolean rowOrder, long seed) {
        super(data);
        partOfExample = new int[data.size()];
        unitOfLabel = new Unit[data.labels().size()];
        List<List<Integer>> byLabel = new ArrayList<>();
        data.labels().forEach(_ -> byLabel.add(new ArrayList<>()));
        for (int row = 0; row < data.size(); row++) {
            byLabel.get(data.examples().get(row).label()).add(row);
        }
        Random random = new Random(seed);
        Dealer captures = new Dealer(row -> data.examples().get(row).capture(), random);
        Dealer clients = new Dealer(row -> data.examples().get(row).facts().client(), random);
        // The rarest go first, while the captures and clients that they share are still free.
        byLabel.sort(Comparator.comparingInt(List::size));
        for (List<Integer> rows : byLabel) {
            unitOfLabel[data.examples().get(rows.getFirst()).label()] = captures.deal(rows)
                    ? Unit.CAPTURES
                    : !rowOrder && clients.deal(rows) ? Unit.CLIENTS : cutByTime(rows);
        }
        masked = mask(data);
    }

    @Override
    Dataset training(int fold) {
        return part(TRAINING);
    }

    Dataset validation() {
        return part(VALIDATION);
    }

    @Override
    Dataset heldOut(int fold) {
        return masked.rows(row -> fold == 0 && partOfExample[row] == TEST);
    }

    @Override
    String describe() {
        return "a test part that nothing was chosen on, split off by "
                + Arrays.stream(unitOfLabel)
                        .distinct()
                        .sorted()
                        .map(unit -> unit.name().toLowerCase(Locale.ROOT).replace('_', ' '))
                        .collect(Collectors.joining(" or "));
    }

    @Override
    boolean cutsCaptures(int label) {
        return captures(label) > 1 && unitOfLabel[label] != Unit.CAPTURES;
    }

    private Dataset part(int part) {
        return masked.rows(row -> partOfExample[row] == part);
    }

    /** The first flow is always learnt, and of two the second is held out. */
    private Unit cutByTime(List<Integer> rows) {
        int share = (int) Math.max(1, Math.round(rows.size() * SHARES[TEST]));
        for (int i = 0; i < rows.size(); i++) {
            int left = rows.size() - i;
            partOfExample[rows.get(i)] = i == 0 || left > 2 * share ? TRAINING : left > share ? VALIDATION : TEST;
        }
        return Unit.RUNS_OF_TIME;
    }

    /** Flows that are no examples, for lack of a label or of a place in the sample, belong to no part and stay. */
    private Dataset mask(Dataset data) {
        Long2LongHashMap partOfFlow = new Long2LongHashMap(-1);
        for (int row = 0; row < data.size(); row++) {
            Example example = data.examples().get(row);
            if (example.values().steps() > 0) {
                partOfFlow.put(flowAt(example, 0), partOfExample[row]);
            }
        }
        int width = Feature.ofOneFlow(data.columns()).size();
        List<Example> examples = new ArrayList<>(data.examples());
        for (int row = 0; row < data.size(); row++) {
            Example example = examples.get(row);
            for (int back = 1; back < example.values().steps(); back++) {
                if (partOfFlow.getOrDefault(flowAt(example, back), partOfExample[row]) != partOfExample[row]) {
                    examples.set(row, example.withValues(example.values().latestSteps(back, width)));
                    break;
                }
            }
        }
        return new Dataset(data.labels(), data.columns(), examples);
    }

    private static long flowAt(Example example, int back) {
        return (long) example.capture() << Integer.SIZE | example.values().flowAt(back);
    }

    /** Deals groups of flows whole. A group that has several labels keeps the part that the first of them gave it. */
    private final class Dealer {
        private final IntToLongFunction groupOfRow;
        private final Random random;
        private final Map<Long, Integer> partOfGroup = new HashMap<>();

        Dealer(IntToLongFunction groupOfRow, Random random) {
            this.groupOfRow = groupOfRow;
            this.random = random;
        }

        /** Deals one label's rows, or returns false and deals none if some part would be starved. */
        boolean deal(List<Integer> rows) {
            Map<Long, Integer> sizes = new LinkedHashMap<>();
            rows.forEach(row -> sizes.merge(groupOfRow.applyAsLong(row), 1, Integer::sum));
            Map<Long, Integer> dealt = new HashMap<>();
            List<Map.Entry<Long, Integer>> free = new ArrayList<>();
            int[] flows = new int[SHARES.length];
            for (Map.Entry<Long, Integer> group : sizes.entrySet()) {
                Integer part = partOfGroup.get(group.getKey());
                if (part == null) {
                    free.add(group);
                } else {
                    dealt.put(group.getKey(), part);
                    flows[part] += group.getValue();
                }
            }
            Collections.shuffle(free, random);
            // One that would overfill a small part comes while the training part has most room.
            free.sort(Comparator.comparing(group -> group.getValue() <= 2 * SHARES[TEST] * rows.size()));
            for (int i = 0; i < free.size(); i++) {
                int part = neediest(flows, rows.size(), free.size() - i);
                dealt.put(free.get(i).getKey(), part);
                flows[part] += free.get(i).getValue();
            }
            if (flows[TRAINING] < LEAST_TRAINING_SHARE * rows.size() || flows[VALIDATION] == 0 || flows[TEST] == 0) {
                return false;
            }
            partOfGroup.putAll(dealt);
            rows.forEach(row -> partOfExample[row] = requireNonNull(dealt.get(groupOfRow.applyAsLong(row))));
            return true;
        }

        /** The part furthest below its share; but the last groups go to parts that have none. */
        private static int neediest(int[] flows, int total, int groupsLeft) {
            boolean onlyEmpty = groupsLeft
                    <= Arrays.stream(flows).filter(count -> count == 0).count();
            return IntStream.range(0, SHARES.length)
                    .filter(part -> !onlyEmpty || flows[part] == 0)
                    .boxed()
                    .max(Comparator.comparingDouble(part -> SHARES[part] * total - flows[part]))
                    .orElseThrow();
        }
    }
}
