package io.flowtell.internal.training;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Validation.Candidate;
import io.flowtell.internal.inference.Validation.Importance;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/** One run of a {@link PoolMethod}: tries fewer fields, packets and rounds, and fits on all flows what is worth serving. */
final class PoolSearch {
    /** A feature set, and its columns that vary. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    private record Job(FeatureSet set, int[] columns) {}

    private final List<FeatureSet> sets;
    private final PoolShape shape;
    private final Dataset data;
    private final CrossValidation validation;
    private final long seed;
    private final Progress progress;
    private final LightGbm learner;
    private final List<Trial> trials = new ArrayList<>();
    private final Set<List<Integer>> triedColumns = new HashSet<>();

    PoolSearch(
            List<FeatureSet> sets,
            PoolShape shape,
            Dataset data,
            CrossValidation validation,
            long seed,
            Progress progress)
            throws IOException {
        this.sets = sets;
        this.shape = shape;
        this.data = data;
        this.validation = validation;
        this.seed = seed;
        this.progress = progress;
        learner = new LightGbm(seed);
    }

    Method.Learnt run() throws IOException {
        Map<Trial, List<Fit>> wholeSets = new LinkedHashMap<>();
        validate("Validating", sets, LightGbm.MAX_ROUNDS, wholeSets::put);
        if (wholeSets.isEmpty()) {
            throw TrainingException.nothingVaries();
        }
        Trial full = Portability.choose(List.copyOf(wholeSets.keySet()));
        List<Fit> fullFits = requireNonNull(wholeSets.get(full));
        List<Importance> ranking = FieldRanking.of(full.features(), fullFits, data, validation, seed, progress);
        List<Trial> steps = List.of(full);
        if (shape.combinations() > 0) {
            // The later rounds take as long as the earlier ones and gain little, which a cheap classifier cannot
            // afford.
            int mostRounds = Math.ceilDiv(full.rounds(), 2);
            validate("Trying fewer fields", fewerFields(full.features(), ranking), mostRounds, (_, _) -> {});
            validate("Trying fewer packets", fewerPackets(ladder(full)), mostRounds, (_, _) -> {});
            steps = ladder(full);
        }
        List<Classifier> served = serve(steps);
        return new Method.Learnt(
                served,
                served.stream()
                        .map(classifier -> trialNamed(classifier.name()).heldOut())
                        .toList(),
                ranking,
                trials.stream().map(Trial::result).toList(),
                notes(served));
    }

    /**
     * Adds trials for each set that has varying columns and is no repeat: one of all its useful rounds, which also goes to the
     * listener with its fits, and one for each power of two below that.
     */
    private void validate(
            String stage, List<FeatureSet> candidates, int mostRounds, BiConsumer<Trial, List<Fit>> listener)
            throws IOException {
        List<Job> jobs = new ArrayList<>();
        for (FeatureSet set : candidates) {
            int[] columns = data.varyingColumns(set.features());
            if (columns.length > 0
                    && triedColumns.add(Arrays.stream(columns).boxed().toList())) {
                jobs.add(new Job(set, columns));
            }
        }
        validation.fitEach(stage, jobs, (job, split) -> fitFold(job, split, mostRounds), (job, folds) -> {
            int rounds =
                    Math.ceilDiv(folds.stream().mapToInt(BoostedTrees::rounds).sum(), folds.size());
            List<Fit> fits = first(mostRounds, folds);
            listener.accept(addTrial(job.set.name(), job.set, rounds, fits), fits);
            for (int fewer = Integer.highestOneBit(rounds - 1); fewer > 0; fewer /= 2) {
                addTrial(job.set.name() + "_r" + fewer, job.set, fewer, first(fewer, folds));
            }
        });
    }

    private BoostedTrees fitFold(Job job, CrossValidation.Split split, int mostRounds) throws TrainingException {
        return new BoostedTrees(
                learner.fitUntilNoGain(
                        split.training(), split.heldOut(), job.columns, job.set.leastRounds(), mostRounds),
                job.columns);
    }

    private Trial trialNamed(String name) {
        return trials.stream()
                .filter(trial -> trial.result().name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<Fit> first(int rounds, List<BoostedTrees> folds) {
        return folds.stream().map(trees -> trees.first(rounds)).toList();
    }

    private Trial addTrial(String name, FeatureSet set, int rounds, List<Fit> fits) {
        Verdicts heldOut = validation.predict(fits);
        trials.add(new Trial(set, rounds, Fit.candidate(name, fits, data, validation.score(heldOut)), heldOut));
        return trials.getLast();
    }

    private List<FeatureSet> fewerFields(FeatureSet full, List<Importance> ranking) {
        List<FeatureSet> narrower = new ArrayList<>();
        for (int size : shape.sizes()) {
            List<List<Importance>> best = Combinations.best(ranking, Importance::perBit, size, shape.combinations());
            for (int place = 1; place <= best.size(); place++) {
                List<String> fields =
                        best.get(place - 1).stream().map(Importance::name).toList();
                String name = "top" + size + (place == 1 ? "" : "." + place);
                narrower.add(full.narrowed(name, feature -> fields.contains(feature.group())));
            }
        }
        return narrower;
    }

    /** Only the sets on the ladder are cut short, since the others are beaten already. */
    private static List<FeatureSet> fewerPackets(List<Trial> steps) {
        List<FeatureSet> shallower = new ArrayList<>();
        for (FeatureSet set : steps.stream().map(Trial::features).distinct().toList()) {
            for (int packets = FeatureSet.USUAL_PACKETS; packets > 0; packets--) {
                int depth = packets;
                shallower.add(set.narrowed(set.name() + "_p" + depth, feature -> feature.packet() < depth));
            }
        }
        return shallower;
    }

    private List<Trial> ladder(Trial full) {
        return Ladder.below(full, sets.size() > 1 ? Portability.earned(trials) : trials);
    }

    /** A step is left out if its final trees read nothing or save nothing. */
    private List<Classifier> serve(List<Trial> steps) throws TrainingException {
        Map<FeatureSet, BoostedTrees> runs = fitOnAllFlows(steps);
        List<Classifier> served = new ArrayList<>();
        double aboveNs = Double.POSITIVE_INFINITY;
        for (Trial step : steps) {
            Fit fit = requireNonNull(runs.get(step.features())).first(step.rounds());
            Classifier classifier = fit.classifier(step.result().name(), data, step.f1());
            Candidate actual = Candidate.of(
                    classifier, step.result().accuracy(), step.result().macroF1());
            if (!classifier.features().isEmpty() && actual.costNs() < aboveNs) {
                served.add(classifier);
                trials.set(trials.indexOf(step), new Trial(step.features(), step.rounds(), actual, step.heldOut()));
                aboveNs = actual.costNs();
            } else if (served.isEmpty()) {
                throw TrainingException.nothingTellsApart();
            }
        }
        return served;
    }

    /** Steps on one feature set share a run. */
    private Map<FeatureSet, BoostedTrees> fitOnAllFlows(List<Trial> steps) throws TrainingException {
        Map<FeatureSet, Integer> rounds = new LinkedHashMap<>();
        steps.forEach(step -> rounds.merge(step.features(), step.rounds(), Math::max));
        progress.onStage(
                "Training", rounds.values().stream().mapToInt(Integer::intValue).sum());
        Map<FeatureSet, BoostedTrees> runs = new HashMap<>();
        for (Map.Entry<FeatureSet, Integer> run : rounds.entrySet()) {
            int[] columns = data.varyingColumns(run.getKey().features());
            runs.put(
                    run.getKey(),
                    new BoostedTrees(learner.fit(data, columns, run.getValue(), progress::onStep), columns));
        }
        return runs;
    }

    private static List<String> notes(List<Classifier> served) {
        Classifier full = served.getFirst();
        return served.stream()
                .filter(other -> other.f1() >= full.f1() + Portability.REQUIRED_GAIN)
                .limit(1)
                .map(other -> other.name() + " scores higher than " + full.name()
                        + ", but was picked from many by that score;"
                        + " compare them on other captures with evaluate --classifier.")
                .toList();
    }
}
