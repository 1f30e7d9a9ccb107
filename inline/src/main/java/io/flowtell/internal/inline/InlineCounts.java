package io.flowtell.internal.inline;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;

/** What the policies of one run have done, or when observing would have done. Thread-safe. */
public final class InlineCounts {
    public record Actions(String label, Action action, long flows) {}

    private final Map<String, AtomicLongArray> actionsByLabel = new ConcurrentHashMap<>();
    private final AtomicLongArray unmarked = new AtomicLongArray(Unmarked.values().length);
    private final LongAdder spared = new LongAdder();

    /** The flows for which each action was chosen, by label and action, leaving out zeros. */
    public List<Actions> actions() {
        List<Actions> all = new ArrayList<>();
        new TreeMap<>(actionsByLabel).forEach((label, flows) -> {
            for (Action action : Action.values()) {
                if (flows.get(action.ordinal()) > 0) {
                    all.add(new Actions(label, action, flows.get(action.ordinal())));
                }
            }
        });
        return all;
    }

    public long unmarked(Unmarked reason) {
        return unmarked.get(reason.ordinal());
    }

    /** Flows that met a drop rule, and were let through because some of their packets may have been missed. */
    public long spared() {
        return spared.sum();
    }

    void add(Treatment treatment) {
        AtomicLongArray flows =
                actionsByLabel.computeIfAbsent(treatment.label(), _ -> new AtomicLongArray(Action.values().length));
        for (int i = 0; i < treatment.rules().size(); i++) {
            flows.incrementAndGet(treatment.rules().get(i).action().ordinal());
        }
    }

    void addUnmarked(Unmarked reason, int flows) {
        if (flows > 0) {
            unmarked.addAndGet(reason.ordinal(), flows);
        }
    }

    void addSpared() {
        spared.increment();
    }
}
