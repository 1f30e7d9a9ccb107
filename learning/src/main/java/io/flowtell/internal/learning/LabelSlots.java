package io.flowtell.internal.learning;

import static io.flowtell.internal.training.LabelledData.MAX_NAMED_CLASSES;
import static io.flowtell.internal.training.LabelledData.OTHER;
import static java.util.Objects.requireNonNull;

import io.flowtell.internal.inference.Wire;
import io.flowtell.internal.online.OnlineLearner;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.TrainingException;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * Gives a stream's labels the numbers that a learner goes by; letter case does not count. Server names have no end, so only the
 * commonest lately have a number of their own, and the rest share that of {@link LabelledData#OTHER}.
 */
final class LabelSlots {
    /** The counts halve after so many rows, which also bounds how many names have one. */
    private static final int HALF_LIFE_ROWS = 10_000;

    /** A name takes the place of the rarest label once it is this many times as common. */
    private static final int LEAD = 2;

    private static final int LEAST_ROWS = 3;

    private final boolean byNames;
    private final List<String> labels = new ArrayList<>();
    private final Map<String, Integer> numbers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Map<String, Integer> recentRows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private int sinceHalving;

    LabelSlots(boolean byNames) {
        this.byNames = byNames;
    }

    /** By number. It changes as rows are admitted. */
    List<String> labels() {
        return labels;
    }

    /** What a row of this label counts as at present. */
    String countedAs(String label) {
        Integer number = numbers.get(label);
        return number != null ? labels.get(number) : byNames && isFull() ? OTHER : label;
    }

    /**
     * Counts a row, and returns its label's number.
     *
     * @param retire is told a number that is about to stand for another label
     * @throws TrainingException if there are more labels than a learner can have
     */
    int admit(String label, IntConsumer retire) throws TrainingException {
        int rows = byNames ? count(label) : 0;
        Integer number = numbers.get(label);
        if (number != null) {
            return number;
        }
        if (!isFull()) {
            return add(label);
        }
        if (!byNames) {
            throw new TrainingException("there are more than " + OnlineLearner.MAX_LABELS
                    + " labels; merge some, or check which column holds them");
        }
        int other = numbers.containsKey(OTHER) ? requireNonNull(numbers.get(OTHER)) : add(OTHER);
        int rarest = rows < LEAST_ROWS ? other : rarestBelow(rows / LEAD, other);
        if (rarest != other) {
            retire.accept(rarest);
            numbers.remove(labels.set(rarest, label));
            numbers.put(label, rarest);
        }
        return rarest;
    }

    void write(DataOutputStream out) throws IOException {
        Wire.writeTexts(out, labels);
        Wire.writeTexts(out, List.copyOf(recentRows.keySet()));
        for (int rows : recentRows.values()) {
            out.writeInt(rows);
        }
        out.writeInt(sinceHalving);
    }

    void read(ByteBuffer in) {
        Wire.readTexts(in).forEach(this::add);
        Wire.readTexts(in).forEach(name -> recentRows.put(name, in.getInt()));
        sinceHalving = in.getInt();
        if (labels.size() != numbers.size()
                || labels.size() > (byNames ? MAX_NAMED_CLASSES + 1 : OnlineLearner.MAX_LABELS)) {
            throw new IllegalArgumentException("its labels are repeated, or too many");
        }
    }

    private boolean isFull() {
        return byNames
                ? labels.size() - (numbers.containsKey(OTHER) ? 1 : 0) >= MAX_NAMED_CLASSES
                : labels.size() >= OnlineLearner.MAX_LABELS;
    }

    private int add(String label) {
        numbers.put(label, labels.size());
        labels.add(label);
        return labels.size() - 1;
    }

    private int count(String label) {
        if (++sinceHalving >= HALF_LIFE_ROWS) {
            sinceHalving = 0;
            recentRows.replaceAll((_, rows) -> rows / 2);
            recentRows.values().removeIf(rows -> rows == 0);
        }
        return recentRows.merge(label, 1, Integer::sum);
    }

    /** The label with the fewest recent rows if they are under the bound, else {@code other}, which is never given up. */
    private int rarestBelow(int bound, int other) {
        int rarest = other;
        int fewest = bound;
        for (int number = 0; number < labels.size(); number++) {
            int rows = recentRows.getOrDefault(labels.get(number), 0);
            if (number != other && rows < fewest) {
                rarest = number;
                fewest = rows;
            }
        }
        return rarest;
    }
}
