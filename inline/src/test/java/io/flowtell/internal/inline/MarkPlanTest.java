package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MarkPlanTest {
    /** So few bits that marks collide, and not side by side. */
    private static final MarkMask NARROW = new MarkMask(0x8000_0F70);

    @Property(seed = "1", tries = 200)
    void aFlowGetsExactlyTheRulesThatItPassed(@ForAll long seed, @ForAll boolean mayDrop) throws IOException {
        Random random = new Random(seed);
        List<Rule> rules = randomRules(random);
        float confidence = random.nextInt(5) / 4f;
        List<Rule> passed = rules.stream()
                .filter(rule -> rule.label().equals("3") && rule.minConfidence() <= confidence)
                .filter(rule -> mayDrop || rule.action() != Action.DROP)
                .toList();
        List<Rule> drops =
                passed.stream().filter(rule -> rule.action() == Action.DROP).toList();

        Treatment chosen = new MarkPlan(rules, NARROW).choose("3", confidence, mayDrop);

        assertThat(chosen == null ? List.<Rule>of() : chosen.rules()).isEqualTo(drops.isEmpty() ? passed : drops);
    }

    @Property(seed = "1", tries = 200)
    void marksAreDistinctAndOursAndOnlyDropsHaveTheHighestBit(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Rule> rules = randomRules(random);

        List<Treatment> treatments = new MarkPlan(rules, NARROW).treatments();

        assertThat(treatments)
                .extracting(Treatment::mark)
                .doesNotHaveDuplicates()
                .doesNotContain(0, NARROW.seen());
        assertThat(treatments).allMatch(one -> (one.mark() & ~NARROW.bits()) == 0 && (one.mark() < 0) == one.drops());
        Collections.shuffle(rules, random);
        assertThat(new MarkPlan(rules, NARROW).treatments()).isEqualTo(treatments);
    }

    /** Running routers hold marks that earlier releases set. */
    @Test
    void aMarkDependsOnlyOnLabelAndThreshold() throws IOException {
        Rule dscp = new Rule("rtp", Action.DSCP, "a", 0.8f);
        List<Rule> others = List.of(
                new Rule("dns", Action.DSCP, "b", 0),
                new Rule("rtp", Action.DROP, "c", 0.8f),
                new Rule("rtp", Action.CLASS, "d", 0.8f));

        for (List<Rule> rules : List.of(List.of(dscp), others)) {
            assertThat(new MarkPlan(rules, MarkMask.DEFAULT)
                            .choose("rtp", 0.9f, false)
                            .mark())
                    .isEqualTo(0x67B6_0000);
        }
    }

    @Test
    void refusesMoreMarksThanTheMaskHolds() throws IOException {
        List<Rule> rules = IntStream.range(0, 127)
                .mapToObj(i -> new Rule("label " + i, Action.DSCP, "", 0))
                .toList();

        assertThat(new MarkPlan(rules.subList(0, 126), NARROW).treatments()).hasSize(126);
        assertThatIOException().isThrownBy(() -> new MarkPlan(rules, NARROW)).withMessageContaining("--mark-mask");
    }

    private static List<Rule> randomRules(Random random) {
        List<Rule> rules = new ArrayList<>();
        for (int label = 0; label < 30; label++) {
            for (Action action : Action.values()) {
                if (random.nextBoolean()) {
                    rules.add(new Rule(Integer.toString(label), action, "", random.nextInt(5) / 4f));
                }
            }
        }
        return rules;
    }
}
