package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Validation.Importance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Ranks fields, and statistics, by permutation importance per bit. */
final class FieldRanking {
    /** Each field's importance is the mean of this many. */
    private static final int SHUFFLES = 3;

    private FieldRanking() {}

    /**
     * The set's fields that vary, most important per bit first.
     *
     * @param fits on that set, one a fold
     */
    static List<Importance> of(
            FeatureSet set, List<Fit> fits, Dataset data, CrossValidation validation, long seed, Progress progress) {
        Map<String, Field> groups = new LinkedHashMap<>();
        for (int column : data.varyingColumns(set.features())) {
            groups.put(
                    data.columns().get(column).group(),
                    data.columns().get(column).field());
        }
        progress.onStage("Ranking fields", groups.size());
        double intactF1 = validation.score(validation.predict(fits)).weightedF1();
        List<Importance> ranking = new ArrayList<>();
        groups.forEach((name, field) -> {
            // Every field meets the same shuffles, so chance does less to their order.
            Random random = new Random(seed);
            double drop = 0;
            for (int shuffle = 0; shuffle < SHUFFLES; shuffle++) {
                Verdicts shuffled = validation.predictShuffled(
                        fits, column -> data.columns().get(column).group().equals(name), random);
                drop += intactF1 - validation.score(shuffled).weightedF1();
            }
            ranking.add(new Importance(field, name, drop / SHUFFLES, Double.NaN));
            progress.onStep();
        });
        ranking.sort(Comparator.comparingDouble(Importance::perBit).reversed());
        return ranking;
    }
}
