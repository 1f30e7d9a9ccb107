package io.flowtell.internal.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * Decides when to follow the {@link Policy}. It steps down as soon as flows queue up, and up only after a better plan has
 * been possible for a while; that while doubles each time a step up fails. It has no clock or thread of its own, and
 * belongs to one thread.
 */
public final class Scheduler {
    /** For a plan that looks strained though its rings stay short. */
    private static final long PATIENCE_NS = 500_000_000;

    private static final long FIRST_HOLD_NS = 2_000_000_000L;
    private static final long LONGEST_HOLD_NS = 64 * FIRST_HOLD_NS;

    /** A step up that is taken back sooner has failed. */
    private static final long PROBATION_NS = 10_000_000_000L;

    private final Policy policy;
    private Plan plan;
    private long holdNs = FIRST_HOLD_NS;
    private long lastFineNs;
    private boolean lastStepWasUp;
    private long lastStepNs;

    /** The most modest of the better plans that the policy has chosen, without a break, since that time. */
    private @Nullable Plan better;

    private long betterSinceNs;

    public Scheduler(Policy policy, Conditions atStart, long nowNs) {
        this.policy = policy;
        plan = policy.choose(atStart, Margin.TO_CHOOSE);
        lastFineNs = nowNs;
    }

    public Plan plan() {
        return plan;
    }

    /**
     * Call it every few milliseconds.
     *
     * @return the switch, if the plan has changed
     */
    public @Nullable Switch update(long nowNs, Conditions conditions) {
        Plan wanted = policy.choose(conditions, Margin.TO_CHOOSE);
        Switch.Reason objection = policy.objection(plan, conditions, Margin.TO_KEEP);
        boolean urgent = objection == Switch.Reason.MEMORY || (objection == Switch.Reason.LOAD && conditions.lagging());
        if (policy.prefers(wanted, plan) && !urgent) {
            lastFineNs = nowNs;
            return considerStepUp(nowNs, wanted, conditions);
        }
        better = null;
        if (objection == null || wanted.equals(plan)) {
            lastFineNs = nowNs;
            return null;
        }
        if (!urgent && nowNs - lastFineNs < PATIENCE_NS) {
            return null;
        }
        if (lastStepWasUp) {
            holdNs = nowNs - lastStepNs < PROBATION_NS ? Math.min(2 * holdNs, LONGEST_HOLD_NS) : FIRST_HOLD_NS;
        }
        return step(nowNs, new Switch(plan, wanted, objection, conditions));
    }

    private @Nullable Switch considerStepUp(long nowNs, Plan wanted, Conditions conditions) {
        if (better == null) {
            betterSinceNs = nowNs;
        }
        if (better == null || policy.prefers(better, wanted)) {
            better = wanted;
        }
        if (nowNs - betterSinceNs < holdNs || conditions.lagging() || better.bytes() > conditions.memoryBytes()) {
            return null;
        }
        return step(nowNs, new Switch(plan, better, Switch.Reason.EASED, conditions));
    }

    private Switch step(long nowNs, Switch change) {
        plan = change.to();
        better = null;
        lastFineNs = nowNs;
        lastStepNs = nowNs;
        lastStepWasUp = change.reason() == Switch.Reason.EASED;
        return change;
    }
}
