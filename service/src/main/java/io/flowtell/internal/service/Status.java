package io.flowtell.internal.service;

import io.flowtell.internal.pipeline.LabelTotals;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.scheduler.Plan;
import java.util.List;

/**
 * A {@link Service} at one moment.
 *
 * @param plans one for each capture thread
 * @param trouble what makes it unhealthy; empty if nothing does
 */
public record Status(Statistics statistics, List<LabelTotals.Total> totals, List<Plan> plans, String trouble) {}
