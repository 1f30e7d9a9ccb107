package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The counters that one switch's entries last had, which turn its next reply into the traffic since. */
final class SwitchCounters {
    /** Ryu answers with what it has if the switch is slow, so an entry may be missing from a reply and come back. */
    private static final int REPLIES_REMEMBERED = 3;

    /** How far apart two reckonings of when one entry was installed may be. */
    private static final long JITTER_NS = FlowTimes.SECOND;

    private record Seen(long reply, long atNs, long ageNs, long packets, long bytes) {
        boolean mayContinueAs(FlowEntry entry) {
            return entry.ageNs() >= ageNs && entry.packets() >= packets && entry.bytes() >= bytes;
        }

        boolean wasReplacedBy(FlowEntry entry, long nowNs) {
            long installedNs = nowNs - entry.ageNs();
            return entry.ageNs() < ageNs || (installedNs > atNs && installedNs > atNs - ageNs + JITTER_NS);
        }
    }

    private final Long2ObjectHashMap<Seen> seen = new Long2ObjectHashMap<>();
    private long replies;
    private long lastNs;

    int size() {
        return seen.size();
    }

    /**
     * When a reply without a time was made. Entries that were there before have aged by the time between, and any that was replaced
     * by less. Failing those, it is at least the age of the oldest.
     *
     * @param firstNs the time of a first reply
     */
    long reckonTime(FlowReply reply, long firstNs) {
        long reckonedNs = -1;
        long oldestNs = 0;
        for (FlowEntry entry : reply.entries()) {
            Seen before = seen.get(entry.id());
            oldestNs = Math.max(oldestNs, entry.ageNs());
            if (before != null && before.mayContinueAs(entry)) {
                reckonedNs = Math.max(reckonedNs, before.atNs + entry.ageNs() - before.ageNs);
            }
        }
        long nowNs = replies == 0 ? firstNs : reckonedNs >= 0 ? reckonedNs : lastNs + oldestNs;
        return Math.clamp(nowNs, lastNs, Frame.MAX_TIMESTAMP_NS);
    }

    /**
     * Returns the exchanges that have new traffic.
     *
     * @param oldestNs the greatest age at which an entry of the first reply has its traffic so far reported
     * @param room for how many entries, including those that it has
     */
    List<Exchange> take(FlowReply reply, long nowNs, long oldestNs, int room, PacketHandler counts) {
        // Ryu's answer when the switch gave none is the same as for an empty table.
        if (reply.entries().isEmpty()) {
            return List.of();
        }
        List<FlowEntry> entries = new ArrayList<>(reply.entries());
        entries.sort(Comparator.comparingInt(FlowEntry::table));
        forget(entries, room);
        Map<Exchange.Key, Exchange> exchanges = new LinkedHashMap<>();
        for (FlowEntry entry : entries) {
            ExportCounter skip = entry.packets() < 0 || entry.bytes() < 0
                    ? ExportCounter.UNCOUNTED_ENTRIES
                    : seen.size() >= room && !seen.containsKey(entry.id())
                            ? ExportCounter.REFUSED_ENTRIES
                            : add(entry, nowNs, oldestNs, exchanges, counts);
            if (skip != null) {
                counts.onExport(skip, 1);
            }
        }
        replies++;
        lastNs = nowNs;
        return exchanges.values().stream().filter(Exchange::hasTraffic).toList();
    }

    /** Entries that have gone make room at once if it may be needed. */
    private void forget(List<FlowEntry> present, int room) {
        if (seen.size() + present.size() > room) {
            seen.keySet().retainAll(present.stream().map(FlowEntry::id).collect(Collectors.toSet()));
        }
        seen.values().removeIf(entry -> replies - entry.reply > REPLIES_REMEMBERED);
    }

    /** Returns why its new traffic, if it has any, was skipped. */
    private @Nullable ExportCounter add(
            FlowEntry entry, long nowNs, long oldestNs, Map<Exchange.Key, Exchange> exchanges, PacketHandler counts) {
        Seen before = seen.put(entry.id(), new Seen(replies, nowNs, entry.ageNs(), entry.packets(), entry.bytes()));
        boolean same = before != null && !before.wasReplacedBy(entry, nowNs);
        long spanNs = entry.ageNs() - (before != null && same ? before.ageNs : 0);
        long packets = entry.packets();
        long bytes = entry.bytes();
        if (before != null && same && before.mayContinueAs(entry)) {
            packets -= before.packets;
            bytes -= before.bytes;
        } else if (before != null) {
            counts.onExport(ExportCounter.RESTARTED_ENTRIES, 1);
        }
        Match match = entry.match();
        if (match.skip() != null) {
            return packets > 0 ? match.skip() : null;
        }
        boolean earlier = replies == 0 && entry.ageNs() > oldestNs;
        exchanges
                .computeIfAbsent(Exchange.Key.of(match), Exchange::new)
                .add(entry, earlier ? 0 : packets, bytes, spanNs);
        if (packets == 0) {
            return null;
        }
        if (match.isCoarse()) {
            counts.onExport(ExportCounter.COARSE_ENTRIES, 1);
        }
        if (replies > 0 && entry.timeoutNs() < nowNs - lastNs - JITTER_NS) {
            counts.onExport(ExportCounter.BRIEF_ENTRIES, 1);
        }
        return earlier ? ExportCounter.EARLIER_ENTRIES : null;
    }
}
