package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FlowGroupsTest {
    private static final int UNKNOWN = 9;
    private static final long SECOND_NS = 1_000_000_000;

    @Test
    void onlyARunOfPortsBetweenTheSameHostsAtTheSameTimeVotesTogether() {
        List<FlowGroups.Member> flows = List.of(
                new FlowGroups.Member(1, 5000, 0, 0, 0.9f),
                new FlowGroups.Member(1, 5001, SECOND_NS, UNKNOWN, 0),
                new FlowGroups.Member(1, 5002, 0, 1, 0.4f),
                new FlowGroups.Member(1, 5003, 2 * SECOND_NS, 1, 0.4f),
                new FlowGroups.Member(1, 5005, 0, 2, 0.1f),
                new FlowGroups.Member(2, 5004, 0, 3, 0.1f),
                new FlowGroups.Member(1, 4999, 100 * SECOND_NS, 4, 0.1f));

        FlowGroups.vote(flows, UNKNOWN);

        assertThat(flows).map(FlowGroups.Member::label).containsExactly(0, UNKNOWN, 0, 0, 2, 3, 4);
        assertThat(flows.get(2).confidence()).isCloseTo(0.3f, within(1e-6f));
    }

    @Property(tries = 100, seed = "5")
    void theOrderOfArrivalChangesNothing(@ForAll long seed) {
        List<FlowGroups.Member> inOrder = random(seed);
        List<FlowGroups.Member> again = random(seed);
        List<FlowGroups.Member> shuffled = new ArrayList<>(again);
        Collections.shuffle(shuffled, new Random(seed));

        FlowGroups.vote(inOrder, UNKNOWN);
        FlowGroups.vote(shuffled, UNKNOWN);

        assertThat(labels(again)).isEqualTo(labels(inOrder)).isNotEqualTo(labels(random(seed)));
    }

    private static List<Integer> labels(List<FlowGroups.Member> flows) {
        return flows.stream().map(FlowGroups.Member::label).toList();
    }

    private static List<FlowGroups.Member> random(long seed) {
        Random random = new Random(seed);
        return Stream.generate(() -> new FlowGroups.Member(
                        random.nextInt(2),
                        65_496 + random.nextInt(40),
                        random.nextLong(300 * SECOND_NS),
                        random.nextInt(10),
                        random.nextFloat()))
                .limit(200)
                .toList();
    }
}
