package io.flowtell.internal.scheduler;

/**
 * A classifier at one batch size, and what one worker pays for it.
 *
 * @param classifier its place among the model's
 * @param decisionNs the time to decision: encoding and scoring one full batch
 */
public record Combination(int classifier, String name, double f1, int batchSize, double decisionNs, long workerBytes) {}
