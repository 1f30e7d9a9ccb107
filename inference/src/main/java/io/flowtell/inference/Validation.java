package io.flowtell.inference;

import java.util.List;

/**
 * How well training expects a model to do.
 *
 * @param method one line on what was held out
 * @param candidates every feature set that was tried, the chosen one among them
 * @param classes the chosen set's result for each label, in the labels' order
 * @param notes what the reader should know about the estimate or the model, a sentence each
 */
public record Validation(String method, List<Candidate> candidates, List<ClassScore> classes, List<String> notes) {
    /** A feature set's scores on held-out flows. */
    public record Candidate(String name, double accuracy, double weightedF1, double macroF1) {}

    /** One label's training data, and its F1: NaN if none of its flows could be held out. */
    public record ClassScore(long flows, int captures, double f1) {}

    public Validation {
        candidates = List.copyOf(candidates);
        classes = List.copyOf(classes);
        notes = List.copyOf(notes);
    }
}
