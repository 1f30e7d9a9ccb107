package io.flowtell.service;

import io.flowtell.pipeline.LabelTotals;
import io.flowtell.pipeline.Statistics;
import io.flowtell.scheduler.Plan;
import java.util.List;

/**
 * A {@link Service} at one moment.
 *
 * @param plans one for each capture thread
 * @param trouble what makes it unhealthy; empty if nothing does
 */
public record Status(Statistics statistics, List<LabelTotals.Total> totals, List<Plan> plans, String trouble) {}
