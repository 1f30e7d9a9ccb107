package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class RulesetTest {
    @Property(seed = "1")
    void aLabelCannotChangeARule(@ForAll String label) throws IOException {
        List<String> lines =
                rules(label + "\" -j ACCEPT\n-F").installation(0).lines().toList();

        assertThat(lines).hasSize(9);
        assertThat(lines.get(6))
                .matches("-A FLOWTELL -m connmark --mark \\S+ -m comment --comment [\\w.]{1,64}@0.5 -j DROP");
    }

    @Test
    void everyOldJumpGivesWayToOneAtTheEnd() throws IOException {
        assertThat(rules("a").installation(2).lines().filter(line -> line.contains("FORWARD")))
                .containsExactly("-D FORWARD -j FLOWTELL", "-D FORWARD -j FLOWTELL", "-A FORWARD -j FLOWTELL");
    }

    @Test
    void aTableHoldsTheRulesOnlyWholeAndLast() throws IOException {
        Ruleset rules = rules("a");
        List<String> listed = rules.installation(0)
                .lines()
                .filter(line -> line.startsWith("-A"))
                .toList();

        assertThat(new MangleTable(listed).holds(rules)).isTrue();
        assertThat(new MangleTable(listed).ownersQueue()).contains(12);
        for (String line : listed) {
            List<String> fewer = new ArrayList<>(listed);
            fewer.remove(line);
            assertThat(new MangleTable(fewer).holds(rules)).as(line).isFalse();
        }
        List<String> more = new ArrayList<>(listed);
        more.add("-A FORWARD -j DROP");
        assertThat(new MangleTable(more).holds(rules)).isFalse();
    }

    private static Ruleset rules(String droppedLabel) throws IOException {
        return new Ruleset(
                new InlineSettings(new QueueRange(12, 13), Path.of("unread"), MarkMask.DEFAULT, false),
                new MarkPlan(List.of(new Rule(droppedLabel, Action.DROP, "DROP", 0.5f)), MarkMask.DEFAULT));
    }
}
