package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.TableLayout;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.scheduler.Combination;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import java.util.List;

/**
 * How a live pipeline divides a budget that may change. After its {@link Footprint}, the workers' scorers get what the
 * largest plan needs, but at most half; the flow table gets the rest.
 *
 * @param profile the combinations that the pipeline has room for
 */
record LiveBudget(Footprint footprint, Profile profile) {
    private static final long LEAST_BYTES_FOR_RESERVE = 32 << 20;

    /**
     * A waiting flow keeps what any classifier needs. If the budget has no room for that, the best classifiers are left out.
     *
     * @param budgetBytes what the system can spare of the settings' memory
     * @throws IllegalArgumentException if nothing fits
     */
    static LiveBudget fit(Model model, Scheduling scheduling, PipelineSettings settings, long budgetBytes) {
        List<Combination> allowed =
                scheduling.goal().narrow(scheduling.profile()).combinations();
        long least = 0;
        for (int first = 0; first <= allowed.getLast().classifier(); first++) {
            int best = first;
            Profile served = new Profile(allowed).where(combination -> combination.classifier() >= best);
            PacketNeeds needs = served.combinations().stream()
                    .map(Combination::classifier)
                    .distinct()
                    .map(classifier -> model.classifiers().get(classifier).needs())
                    .reduce(PacketNeeds::or)
                    .orElseThrow();
            long smallest = smallestBytes(served);
            long needed = Footprint.leastBytes(model.rules(), needs, true, smallest);
            if (needed <= budgetBytes) {
                // Where every flow waits, a reserve of first packets would cost most of the table.
                if (budgetBytes >= LEAST_BYTES_FOR_RESERVE && !needs.decidesAtEnd()) {
                    needs = needs.or(scheduling.reserve());
                }
                Footprint footprint =
                        Footprint.fit(settings.withMemoryBytes(budgetBytes), model.rules(), needs, true, _ -> smallest);
                return new LiveBudget(
                        footprint, served.where(combination -> combination.batchSize() <= footprint.batchSize()));
            }
            least = first == 0 ? needed : Math.min(least, needed);
        }
        throw Footprint.tooLittle(settings.memoryBytes(), budgetBytes, least);
    }

    /**
     * The same footprint for another model.
     *
     * @throws IllegalArgumentException if the flows in the table would be of no use to it
     */
    LiveBudget serving(Model model, Profile measured, Goal goal) {
        if (!model.rules().equals(footprint.rules())) {
            throw new IllegalArgumentException("it has other flow rules than the running model; restart to use it");
        }
        if (model.needs().decidesAtEnd() != footprint.needs().decidesAtEnd()) {
            throw new IllegalArgumentException(
                    "it decides " + (model.needs().decidesAtEnd() ? "at a flow's end" : "early")
                            + ", and the running model does not; restart to use it");
        }
        Profile allowed = goal.narrow(measured);
        Profile kept = allowed.where(combination -> model.classifiers()
                .get(combination.classifier())
                .needs()
                .or(footprint.needs())
                .equals(footprint.needs()));
        // A run that had no room for its first model's best classifier does without the new one's too.
        boolean small = profile.combinations().getFirst().classifier() > 0;
        if (kept.combinations().isEmpty() || (!small && !kept.equals(allowed))) {
            throw new IllegalArgumentException("it reads more packets than this run keeps; restart to use it");
        }
        return new LiveBudget(footprint, kept.where(combination -> combination.batchSize() <= footprint.batchSize()));
    }

    /** Rings keep their size, so a running pipeline cannot shrink below this. */
    long leastBytes() {
        return footprint.leastBytes(smallestBytes(profile));
    }

    /** @param budgetBytes at least the {@link #leastBytes} */
    long workerBytes(long budgetBytes) {
        long rest = budgetBytes - footprint.fixedBytes();
        long largestPlan = footprint.workers()
                * profile.combinations().stream()
                        .mapToLong(Combination::workerBytes)
                        .max()
                        .orElseThrow();
        long share = Math.min(rest / 2, rest - TableLayout.leastBytes(footprint.needs(), footprint.rules()));
        return Math.max(smallestBytes(profile), Math.min(share, largestPlan));
    }

    long tableBytes(long budgetBytes) {
        return budgetBytes - footprint.fixedBytes() - workerBytes(budgetBytes);
    }

    private static long smallestBytes(Profile profile) {
        return profile.combinations().stream()
                .filter(combination -> combination.batchSize() == 1)
                .mapToLong(Combination::workerBytes)
                .min()
                .orElseThrow();
    }
}
