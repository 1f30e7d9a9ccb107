package io.flowtell.internal.pipeline;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.ringbuffer.FlowKey;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Says which label each packet of a replay has, from the workers' verdicts and records alone. The flows of one key follow each other, and
 * each record counts its packets, so a key's packets are dealt to its records in turn; no rule about flows is repeated here. It belongs
 * to one thread at a time, but for the sinks and {@link #keyOf}.
 */
final class PacketLedger {
    static final int NOT_YET = -1;

    /** In a journal, in place of a record's packets. */
    private static final long VERDICT = -1;

    private static final class Account {
        /** Flows that have a verdict and go on. In a batch the next flow's verdict can come before the last one's end. */
        int open;

        /** Of the latest of those. */
        int openLabel;

        /** The packets that have been dealt to that flow's unfinished record. */
        long advanced;

        @Nullable
        Share first;

        @Nullable
        Share last;
    }

    /** What an ended record has yet to be dealt. */
    private static final class Share {
        final int label;
        long packets;

        @Nullable
        Share next;

        Share(int label, long packets) {
            this.label = label;
            this.packets = packets;
        }
    }

    private final FlowDigest digest = new FlowDigest();
    private final boolean decidesAtEnd;
    private final Long2ObjectHashMap<Account> accounts = new Long2ObjectHashMap<>();
    private final List<Journal> journals = new ArrayList<>();

    /** @param decidesAtEnd whether each record has a verdict of its own */
    PacketLedger(boolean decidesAtEnd) {
        this.decidesAtEnd = decidesAtEnd;
    }

    VerdictSink newSink() {
        journals.add(new Journal());
        return journals.getLast();
    }

    long keyOf(Packet packet) {
        return FlowDigest.mix(digest.of(packet), FlowKey.segment(packet));
    }

    /** Reads what the sinks have had. The workers must have {@link Pipeline#catchUp caught up} with every packet that will be dealt before the next call. */
    void update() {
        for (Journal journal : journals) {
            LongArrayList entries = journal.entries;
            for (int i = 0; i < entries.size(); i += Journal.ENTRY_WORDS) {
                book(
                        entries.getLong(i),
                        entries.getLong(i + 1),
                        (int) entries.getLong(i + 2),
                        entries.getLong(i + 3) != 0);
            }
            entries.clear();
        }
    }

    /**
     * The label of a key's next packet, or {@link #NOT_YET}, after which that packet is still the next.
     *
     * @param count see {@link Packet#count}
     */
    int deal(long key, int count) {
        Account account = accounts.get(key);
        if (account == null) {
            return NOT_YET;
        }
        Share share = account.first;
        if (share == null) {
            account.advanced += count;
            return account.openLabel;
        }
        share.packets -= count;
        if (share.packets <= 0) {
            account.first = share.next;
            closeIfSettled(key, account);
        }
        return share.label;
    }

    private void book(long key, long packets, int label, boolean goesOn) {
        Account account = accounts.computeIfAbsent(key, _ -> new Account());
        if (packets == VERDICT) {
            account.openLabel = label;
            account.open++;
            return;
        }
        if (packets > account.advanced) {
            Share share = new Share(label, packets - account.advanced);
            if (account.first == null) {
                account.first = share;
            } else {
                requireNonNull(account.last).next = share;
            }
            account.last = share;
        }
        account.advanced = 0;
        account.open -= goesOn || decidesAtEnd ? 0 : 1;
        closeIfSettled(key, account);
    }

    private void closeIfSettled(long key, Account account) {
        if (account.first == null && account.open == 0) {
            accounts.remove(key);
        }
    }

    /** One worker's. All flows of a key go to the same worker. */
    private final class Journal implements VerdictSink {
        static final int ENTRY_WORDS = 4;

        final LongArrayList entries = new LongArrayList();

        @Override
        public void onVerdict(Flow flow) {
            if (!decidesAtEnd) {
                note(flow, VERDICT);
            }
        }

        @Override
        public void onRecord(Flow flow) {
            note(flow, flow.packets());
        }

        private void note(Flow flow, long packets) {
            entries.addLong(FlowDigest.mix(digest.of(flow), flow.segment()));
            entries.addLong(packets);
            entries.addLong(flow.label());
            entries.addLong(flow.isCut() ? 1 : 0);
        }
    }
}
