package io.flowtell.internal.inline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * The connection marks of a policy. Marks outlive the process, so each is a hash of what was found out about its flows: the
 * label, the threshold passed, and whether to drop. It does not depend on the model, the actions' values or the order of
 * the rows. Immutable.
 */
final class MarkPlan {
    private final List<Treatment> treatments = new ArrayList<>();

    /** In the order in which to try them: the drop, then by falling threshold. */
    private final Map<String, List<Treatment>> byLabel;

    MarkPlan(List<Rule> rules, MarkMask mask) throws IOException {
        Set<Integer> taken = new HashSet<>();
        Map<String, List<Rule>> rulesByLabel = new TreeMap<>(
                rules.stream().sorted(Comparator.comparing(Rule::action)).collect(groupingBy(Rule::label)));
        for (List<Rule> ofLabel : rulesByLabel.values()) {
            for (List<Rule> together : combinations(ofLabel)) {
                if (taken.size() == mask.slots()) {
                    throw new IOException("the policy needs more than the " + mask.slots()
                            + " marks that fit in the mask; give --mark-mask more bits");
                }
                treatments.add(treatment(together, mask, taken));
            }
        }
        byLabel = treatments.stream().collect(groupingBy(Treatment::label));
    }

    List<Treatment> treatments() {
        return treatments;
    }

    /** Null if the policy does nothing to such a flow. Allocates nothing. */
    @Nullable
    Treatment choose(String label, float confidence, boolean mayDrop) {
        List<Treatment> candidates = byLabel.getOrDefault(label, List.of());
        for (int i = 0; i < candidates.size(); i++) {
            Treatment treatment = candidates.get(i);
            if (confidence >= treatment.minConfidence() && (mayDrop || !treatment.drops())) {
                return treatment;
            }
        }
        return null;
    }

    /** The sets of one label's rules that can apply to a flow. */
    private static List<List<Rule>> combinations(List<Rule> rules) {
        List<List<Rule>> combinations = new ArrayList<>();
        rules.stream().filter(rule -> rule.action() == Action.DROP).forEach(drop -> combinations.add(List.of(drop)));
        List<Rule> others = new ArrayList<>(rules);
        others.removeIf(rule -> rule.action() == Action.DROP);
        while (!others.isEmpty()) {
            combinations.add(List.copyOf(others));
            float highest = highestThreshold(others);
            others.removeIf(rule -> rule.minConfidence() >= highest);
        }
        return combinations;
    }

    private static Treatment treatment(List<Rule> rules, MarkMask mask, Set<Integer> taken) {
        String label = rules.getFirst().label();
        boolean drop = rules.getFirst().action() == Action.DROP;
        float threshold = highestThreshold(rules);
        CRC32C hash = new CRC32C();
        hash.update((label + '\n' + Float.floatToIntBits(threshold)).getBytes(UTF_8));
        int slot = (int) (hash.getValue() % mask.slots());
        while (!taken.add(mask.mark(slot, drop))) {
            slot = (slot + 1) % mask.slots();
        }
        return new Treatment(label, threshold, mask.mark(slot, drop), rules);
    }

    private static float highestThreshold(List<Rule> rules) {
        return rules.stream().map(Rule::minConfidence).reduce(0f, Math::max);
    }
}
