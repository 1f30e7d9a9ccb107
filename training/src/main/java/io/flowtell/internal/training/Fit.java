package io.flowtell.internal.training;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Predictor;
import io.flowtell.internal.inference.Validation.Candidate;
import java.util.Comparator;
import java.util.List;

/** A predictor, and for each of its features the column of the data set that it reads. */
record Fit(Predictor predictor, List<Integer> columns) {
    Classifier classifier(String name, Dataset data, double f1) {
        return new Classifier(name, columns.stream().map(data.columns()::get).toList(), predictor, f1);
    }

    /** Describes the folds' fits by their joint scores, and by the shape and cost of the one in the middle. */
    static Candidate candidate(String name, List<Fit> fits, Dataset data, ConfusionMatrix heldOut) {
        return fits.stream()
                .map(fit -> fit.classifier(name, data, heldOut.weightedF1()))
                .map(classifier -> Candidate.of(classifier, heldOut.accuracy(), heldOut.macroF1()))
                .sorted(Comparator.comparingDouble(Candidate::costNs))
                .toList()
                .get(fits.size() / 2);
    }
}
