package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Provenance;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the ways in which a score can be high although the model has not learnt the applications. A sentence each. */
final class Shortcuts {
    /** The share of all importance from which a model leans on some fields. */
    private static final double LEANING = 0.25;

    private static final int MOST_NAMED = 12;

    private Shortcuts() {}

    static List<String> inTraining(Dataset data) {
        List<String> found = new ArrayList<>();
        addSingleSource(found, data, Example::capture, "come from one capture", "that day's conditions");
        addSingleSource(found, data, example -> example.facts().client(), "come from one client host", "that host");
        addSingleSource(found, data, example -> example.facts().server(), "go to one server", "that server");
        return found;
    }

    /** @param sharedDigests how many of the model's digests the test flows had */
    static List<String> inEvaluation(
            Model model, int sharedDigests, ConfusionMatrix scores, @Nullable ConfusionMatrix portOnly) {
        Provenance provenance = model.validation().provenance();
        List<String> found = new ArrayList<>();
        if (sharedDigests > 0) {
            found.add("About "
                    + Math.max(1, 100 * sharedDigests / provenance.flowDigests().size())
                    + "% of the training flows are also among these test flows, so the score shows memory as well as skill;"
                    + " evaluate on other captures.");
        }
        List<String> fingerprints = fingerprints(model);
        if (!fingerprints.isEmpty()) {
            found.add("The model leans on fields that tell hosts apart (" + list(fingerprints)
                    + "), so it may fail with other hosts or on another network.");
        }
        if (portOnly != null && portOnly.weightedF1() >= scores.weightedF1() - Portability.REQUIRED_GAIN) {
            found.add(String.format(
                    Locale.ROOT,
                    "The server port alone scores %.3f, so these flows do not show that the model does better than a list of ports.",
                    portOnly.weightedF1()));
        }
        found.addAll(provenance.shortcuts());
        return found;
    }

    /** The names, or the first few and a count. */
    static String list(List<String> names) {
        return names.size() <= MOST_NAMED
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, MOST_NAMED)) + " and " + (names.size() - MOST_NAMED) + " more";
    }

    private static void addSingleSource(
            List<String> found, Dataset data, ToLongFunction<Example> source, String how, String what) {
        Map<Integer, Set<Long>> sources = data.examples().stream()
                .collect(Collectors.groupingBy(
                        Example::label, Collectors.mapping(source::applyAsLong, Collectors.toSet())));
        List<String> single = IntStream.range(0, data.labels().size())
                .filter(label -> sources.getOrDefault(label, Set.of()).size() == 1)
                .mapToObj(data.labels()::get)
                .toList();
        if (data.examples().stream().mapToLong(source).distinct().count() == 1) {
            found.add("All training flows " + how + ", so the model may hold only for " + what + ".");
        } else if (!single.isEmpty()) {
            found.add("The training flows of these labels each " + how + ", so the model may have learnt " + what
                    + " and not the application: " + list(single) + ".");
        }
    }

    /** The host-dependent fields that the first classifier reads, most important first; none unless it leans on them. */
    private static List<String> fingerprints(Model model) {
        Map<Field, Double> drops = new EnumMap<>(Field.class);
        model.validation()
                .ranking()
                .forEach(importance -> drops.merge(importance.field(), Math.max(0, importance.f1Drop()), Double::sum));
        List<Field> read =
                model.best().features().stream().map(Feature::field).distinct().toList();
        ToDoubleFunction<Field> drop = field -> drops.getOrDefault(field, 0.0);
        List<Field> ofHost = read.stream()
                .filter(field ->
                        field.trait() == Field.Trait.HOST_DEPENDENT || field.trait() == Field.Trait.IDENTIFYING)
                .sorted(Comparator.comparingDouble(drop).reversed())
                .toList();
        // Where nothing was ranked, both sums are 0, and reading such a field at all counts.
        boolean leans = ofHost.stream().mapToDouble(drop).sum()
                >= LEANING * read.stream().mapToDouble(drop).sum();
        return leans ? ofHost.stream().map(Field::id).toList() : List.of();
    }
}
