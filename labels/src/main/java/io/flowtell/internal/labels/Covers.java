package io.flowtell.internal.labels;

import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.labels.NameLosses.Loss;
import java.util.ArrayList;
import java.util.List;

/** What one capture shows about which names are the covers of Encrypted ClientHello, and since when. */
final class Covers {
    private static final int CONFIG_IDS = 256;

    /** By chance, GREASE draws the same id this often in a row for one name in 65,536. */
    private static final int LEAST_HELLOS_WITH_ONE_ID = 3;

    /** The config ids in the hellos of one name. */
    private static final class Ids {
        final int[] hellosById = new int[CONFIG_IDS];

        /** When {@link #steady} changed. */
        final List<Long> changesNs = new ArrayList<>();

        long hellos;
        int commonest;
        boolean steady;
        long latestNs;
    }

    private final NameLosses losses;
    private final BoundedMap<String, Long> publishedNs;
    private final BoundedMap<String, Ids> idsByName;
    private final BoundedMap<Long, Boolean> randoms = new BoundedMap<>(NameLimits.CACHE_ENTRIES);
    private long latestNs;

    Covers(NameLosses losses) {
        this.losses = losses;
        publishedNs = new BoundedMap<>(NameLimits.ECH_NAMES, _ -> losses.count(Loss.COVERS));
        idsByName = new BoundedMap<>(NameLimits.ECH_NAMES, ids -> {
            if (ids.steady || latestNs - ids.latestNs < NameLimits.ASKED_WITHIN_NS) {
                losses.count(Loss.COVERS);
            }
        });
    }

    /** A DNS record gives it as a public name. */
    void addPublished(String name, long nowNs) {
        publishedNs.put(name, Math.min(nowNs, requireNonNullElse(publishedNs.get(name), nowNs)));
    }

    /** Of a hello with the extension. A copy of one counts once. */
    void addHello(String name, ClientHello hello, long nowNs) {
        if (randoms.put(hello.random(), true) != null) {
            return;
        }
        Ids ids = idsByName.get(name);
        if (ids == null) {
            ids = new Ids();
        }
        latestNs = nowNs;
        ids.latestNs = nowNs;
        idsByName.put(name, ids);
        ids.hellos++;
        ids.commonest = Math.max(ids.commonest, ++ids.hellosById[hello.echConfigId()]);
        boolean steady = ids.commonest >= LEAST_HELLOS_WITH_ONE_ID && 2L * ids.commonest > ids.hellos;
        if (steady != ids.steady) {
            ids.steady = steady;
            ids.changesNs.add(nowNs);
            if (ids.changesNs.size() > NameLimits.ECH_CHANGES_PER_NAME
                    && nowNs - ids.changesNs.removeFirst() < NameLimits.ASKED_WITHIN_NS) {
                losses.count(Loss.COVERS);
            }
        }
    }

    boolean wasPublished(String name, long beforeNs) {
        Long sinceNs = publishedNs.get(name);
        return sinceNs != null && sinceNs < beforeNs;
    }

    /** Whether most of the name's hellos before that time had one config id, which GREASE would draw afresh. */
    boolean keptConfigId(String name, long beforeNs) {
        Ids ids = idsByName.get(name);
        if (ids == null) {
            return false;
        }
        boolean steady = ids.steady;
        for (long changeNs : ids.changesNs) {
            steady ^= changeNs >= beforeNs;
        }
        return steady;
    }
}
