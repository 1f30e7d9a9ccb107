package io.flowtell.internal.service;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a {@link Mix} has left its reference for good. It cuts running totals into windows, each of which needs both flows
 * and time, so that neither a quiet link nor a burst fills many. Windows lengthen as the watch ages, so that "for good" means
 * seconds in a run of seconds, and more than a night in a run of weeks. Not thread-safe.
 */
final class MixWatch {
    enum Event {
        NONE,
        DRIFTED,
        RETURNED,
        ADOPTED
    }

    private static final int WINDOW_FLOWS = 1000;
    private static final int WINDOWS_IN_AGE = 16;
    private static final Duration LONGEST_WINDOW = Duration.ofHours(6);
    private static final int REFERENCE_WINDOWS = 5;
    private static final int RECENT_WINDOWS = 4;
    private static final int WINDOWS_UNTIL_ADOPTED = 28;

    /** After this the reference stands still, so that a slow creep adds up. */
    private static final Duration REFERENCE_GROWTH = Duration.ofDays(7);

    private final double threshold;
    private final long shortestWindowNs;

    /** Latest first. */
    private final List<Mix> windows = new ArrayList<>();

    private @Nullable Mix totalsAtWindowStart;
    private long startNs;
    private long windowStartNs;
    private long referenceStartNs;
    private Mix reference = Mix.EMPTY;
    private int driftingWindows;

    /** @param threshold the {@link Mix#distance} that counts as a change */
    MixWatch(double threshold, Duration shortestWindow) {
        this.threshold = threshold;
        shortestWindowNs = shortestWindow.toNanos();
    }

    /** The flows of the first call's totals are left out. */
    Event observe(Mix totals, long nowNs) {
        Mix before = totalsAtWindowStart;
        if (before == null) {
            startNs = nowNs;
        } else {
            long windowNs = Math.clamp((nowNs - startNs) / WINDOWS_IN_AGE, shortestWindowNs, LONGEST_WINDOW.toNanos());
            if (totals.total() - before.total() < WINDOW_FLOWS || nowNs - windowStartNs < windowNs) {
                return Event.NONE;
            }
        }
        totalsAtWindowStart = totals;
        windowStartNs = nowNs;
        return before == null ? Event.NONE : add(totals.since(before), nowNs);
    }

    boolean isDrifting() {
        return driftingWindows > 0;
    }

    /** Empty until there are enough windows. */
    Mix reference() {
        return reference;
    }

    Mix recent() {
        return Mix.sum(recentWindows());
    }

    private Event add(Mix window, long nowNs) {
        windows.addFirst(window);
        if (windows.size() > REFERENCE_WINDOWS) {
            windows.removeLast();
        }
        if (reference.total() == 0) {
            if (windows.size() == REFERENCE_WINDOWS) {
                takeReference(nowNs);
            }
            return Event.NONE;
        }
        if (isDrifting()) {
            return whileDrifting(nowNs);
        }
        if (recentWindows().stream().allMatch(this::differs) && differs(recent())) {
            driftingWindows = 1;
            return Event.DRIFTED;
        }
        // Only a window that is no longer recent joins, so that the start of a change does not.
        if (nowNs - referenceStartNs < REFERENCE_GROWTH.toNanos()
                && windows.stream().noneMatch(this::differs)) {
            reference = Mix.sum(List.of(reference, windows.getLast()));
        }
        return Event.NONE;
    }

    private Event whileDrifting(long nowNs) {
        // At half the threshold, or traffic that sits on it would come and go.
        if (recent().distance(reference) < threshold / 2
                && recentWindows().stream().noneMatch(this::differs)) {
            driftingWindows = 0;
            return Event.RETURNED;
        }
        if (++driftingWindows > WINDOWS_UNTIL_ADOPTED) {
            driftingWindows = 0;
            takeReference(nowNs);
            return Event.ADOPTED;
        }
        return Event.NONE;
    }

    /** From the most typical window and those like it, so that a burst does not become the norm. */
    private void takeReference(long nowNs) {
        Mix typical = Collections.min(
                windows,
                Comparator.comparingDouble(
                        window -> windows.stream().mapToDouble(window::distance).sum()));
        reference = Mix.sum(windows.stream()
                .filter(window -> window.distance(typical) < threshold)
                .toList());
        referenceStartNs = nowNs;
    }

    private List<Mix> recentWindows() {
        return windows.subList(0, Math.min(RECENT_WINDOWS, windows.size()));
    }

    private boolean differs(Mix mix) {
        return mix.distance(reference) >= threshold;
    }
}
