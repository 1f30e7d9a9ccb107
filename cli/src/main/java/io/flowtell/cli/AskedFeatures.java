package io.flowtell.cli;

import static io.flowtell.cli.MethodOptions.require;
import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.tables.ColumnIds;
import io.flowtell.internal.training.FeatureSet;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.LabelledTables;
import io.flowtell.internal.training.RecordFeatures;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code --features} and {@code --packets} mean. The methods throw {@link IllegalArgumentException} if they do not fit, and
 * take null for the data of a live source.
 */
record AskedFeatures(
        @Nullable List<String> fields, @Nullable Integer packets) {
    boolean isGiven() {
        return fields != null || packets != null;
    }

    /** The set that was asked for, or else the usual ones, the plainest first. */
    List<FeatureSet> candidates(@Nullable LabelledData data) throws IOException {
        if (data instanceof LabelledTables
                || (fields != null && fields.stream().anyMatch(AskedFeatures::isOnlyAStatistic))) {
            return List.of(statistics(data, RecordFeatures.TWO_PHASE));
        }
        if (fields != null) {
            return List.of(FeatureSet.of(fields, requireNonNullElse(packets, FeatureSet.USUAL_PACKETS)));
        }
        return packets == null ? FeatureSet.defaults() : FeatureSet.defaults(packets);
    }

    FeatureSet statistics(@Nullable LabelledData data, String usualSet) throws IOException {
        require(packets == null, "--packets does not apply to statistics of whole flows");
        if (data instanceof LabelledTables tables) {
            return fields == null ? tables.usualFeatures() : RecordFeatures.of(fields);
        }
        List<String> names = requireNonNullElse(fields, List.of(usualSet));
        names.forEach(
                name -> require(
                        RecordFeatures.isKnown(name),
                        "'" + name
                                + "' is no statistic of a whole flow; use counters, netflow, set1 to set4, medoids, cic, or columns of flowtell features"));
        return RecordFeatures.of(names);
    }

    /** Some names, such as proto, are also fields of the first packets, and mean those. */
    private static boolean isOnlyAStatistic(String name) {
        String id = ColumnIds.of(name);
        return RecordFeatures.isKnown(name)
                && Arrays.stream(Field.values())
                        .noneMatch(field -> ColumnIds.of(field.id()).equals(id));
    }
}
