package io.flowtell.internal.inline;

import java.util.List;

/**
 * What one connection mark stands for.
 *
 * @param minConfidence the highest threshold that its flows have passed
 * @param rules a drop alone, or every other rule of the label up to that threshold
 */
record Treatment(String label, float minConfidence, int mark, List<Rule> rules) {
    boolean drops() {
        return rules.getFirst().action() == Action.DROP;
    }
}
