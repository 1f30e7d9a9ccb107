package io.flowtell.internal.labels;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.labels.NameLosses.Loss;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The server names seen on each 5-tuple, kept until their flows are asked about. */
final class Sightings {
    /** No flow ends by silence sooner, so packets this close with no SYN between them share a flow. */
    private static final long SAME_FLOW_NS = FlowRules.DEFAULT.otherIdle().toNanos();

    private final Histories<Tuple, Sighting> waiting;

    /** Kept a while longer, since flows in separate VLANs or tunnels may share a 5-tuple. */
    private final Histories<Tuple, Sighting> answered =
            new Histories<>(NameLimits.CACHE_ENTRIES, NameLimits.SIGHTINGS_PER_TUPLE, _ -> {});

    private long latestNs;
    private long restartNs = -1;

    Sightings(NameLosses losses) {
        waiting = new Histories<>(NameLimits.SIGHTINGS, NameLimits.SIGHTINGS_PER_TUPLE, sighting -> {
            if (latestNs - sighting.timestampNs < NameLimits.ASKED_WITHIN_NS) {
                losses.count(Loss.SIGHTINGS);
            }
        });
    }

    /** One of this kind that the packet's flow is sure to have already. */
    @Nullable
    Sighting current(Tuple tuple, Evidence evidence, long nowNs) {
        for (Sighting sighting : waiting.get(tuple.undirected()).reversed()) {
            long ageNs = nowNs - sighting.timestampNs;
            if (sighting.supersededNs != Long.MAX_VALUE
                    || sighting.timestampNs <= restartNs
                    || ageNs < 0
                    || ageNs >= SAME_FLOW_NS) {
                break;
            }
            if (sighting.evidence == evidence) {
                return sighting;
            }
        }
        return null;
    }

    /** Returns the flow's own, if it has this one already. */
    Sighting add(Tuple tuple, Evidence evidence, String name, long nowNs) {
        Sighting sighting = current(tuple, evidence, nowNs);
        if (sighting == null || !sighting.name.equals(name)) {
            sighting = new Sighting(evidence, name, nowNs);
            latestNs = Math.max(latestNs, nowNs);
            waiting.add(tuple.undirected(), sighting);
        }
        return sighting;
    }

    /** A connection opens on these ports, so the sightings up to {@code seenByNs} are those of earlier ones. */
    void supersede(Tuple tuple, long seenByNs, long nowNs) {
        for (Sighting sighting : waiting.get(tuple.undirected()).reversed()) {
            if (sighting.supersededNs != Long.MAX_VALUE) {
                break;
            }
            if (sighting.timestampNs <= seenByNs) {
                sighting.supersededNs = nowNs;
            }
        }
    }

    /** Every flow so far has ended. */
    void restart() {
        restartNs = latestNs;
    }

    /** The first of each kind between the flow's first and last packets, the most trusted first. */
    Collection<Sighting> of(Flow flow) {
        Tuple key = Tuple.of(flow).undirected();
        long firstNs = flow.firstTimestampNs();
        long lastNs = firstNs + flow.durationNs();
        for (Sighting sighting : waiting.remove(key)) {
            boolean isOwn = firstNs <= sighting.timestampNs && sighting.timestampNs <= lastNs;
            (isOwn ? answered : waiting).add(key, sighting);
        }
        Map<Evidence, Sighting> found = new EnumMap<>(Evidence.class);
        for (Sighting sighting : answered.get(key)) {
            if (firstNs <= sighting.timestampNs && sighting.timestampNs <= lastNs) {
                found.putIfAbsent(sighting.evidence, sighting);
            }
        }
        return found.values();
    }
}
