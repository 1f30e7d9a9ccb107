package io.flowtell.internal.kafka;

import io.flowtell.internal.pipeline.RecordClassifier;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/** The latest flows that were labelled, from which the next owner of a task rebuilds its clients' histories. */
final class HistoryLog {
    private static final int PAGE_BYTES = 32 << 10;

    private final Ledger<Page> ledger;
    private final long capacity;
    private final Deque<Ledger.Entry<Page>> pages = new ArrayDeque<>();
    private final ByteBuffer open = ByteBuffer.allocate(PAGE_BYTES);
    private int openFlows;
    private long flows;

    @SuppressWarnings("ArrayRecordComponent")
    private record Page(byte[] parcels, int flows) {}

    /** Has the classifier remember what the store holds. */
    HistoryLog(KeyValueStore<Bytes, byte[]> store, RecordClassifier classifier) {
        ledger = new Ledger<>(store, 'h', Page::parcels);
        capacity = classifier.windows().historyCapacity();
        ledger.load(parcels -> replay(parcels, classifier)).forEach(this::keep);
    }

    void add(Parcel flow) {
        flow.write(open);
        openFlows++;
        if (open.remaining() < Parcel.MOST_BYTES) {
            closePage();
        }
    }

    void save() {
        if (openFlows > 0) {
            closePage();
        }
        ledger.save();
    }

    private static Page replay(byte[] parcels, RecordClassifier classifier) {
        int count = 0;
        for (ByteBuffer in = ByteBuffer.wrap(parcels); in.hasRemaining(); count++) {
            Parcel flow = Parcel.read(in, 0);
            classifier.remember(flow.first(), flow.second());
        }
        return new Page(parcels, count);
    }

    private void closePage() {
        keep(ledger.add(new Page(Arrays.copyOf(open.array(), open.position()), openFlows)));
        open.clear();
        openFlows = 0;
    }

    private void keep(Ledger.Entry<Page> page) {
        pages.add(page);
        flows += page.value.flows();
        while (flows - pages.element().value.flows() >= capacity) {
            flows -= pages.element().value.flows();
            ledger.remove(pages.remove());
        }
    }
}
