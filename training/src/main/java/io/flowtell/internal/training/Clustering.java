package io.flowtell.internal.training;

import java.util.List;
import java.util.stream.IntStream;

/** A way to find centres among one application's flows. The same positions and seed give the same centres. */
interface Clustering {
    /** The most clusters that the elbow is sought among. */
    int MOST_TRIED = 10;

    /** A cluster of fewer flows than this on average describes chance. */
    int LEAST_MEAN_FLOWS = 5;

    /** Centres, and the sum of the flows' distances from them, in the clustering's own measure. */
    record Outcome(List<float[]> centres, double cost) {}

    /** Fewer centres than asked for if there are no more different positions. */
    Outcome fit(int count);

    /** At the elbow: where the cost, as the count rises, lies furthest below the straight line from its first value to its last. */
    default List<float[]> fitAtElbow(int flows) {
        int most = Math.clamp(flows / LEAST_MEAN_FLOWS, 1, MOST_TRIED);
        List<Outcome> outcomes =
                IntStream.rangeClosed(1, most).mapToObj(this::fit).toList();
        double fall = (outcomes.getFirst().cost - outcomes.getLast().cost) / Math.max(1, most - 1);
        int elbow = 0;
        for (int i = 1; i < most - 1; i++) {
            elbow = outcomes.get(i).cost + i * fall < outcomes.get(elbow).cost + elbow * fall ? i : elbow;
        }
        return outcomes.get(elbow).centres;
    }
}
