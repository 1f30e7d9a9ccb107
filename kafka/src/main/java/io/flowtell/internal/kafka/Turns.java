package io.flowtell.internal.kafka;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.PairedRecords;
import io.flowtell.internal.inference.Model;

/** Finds a flow's client, and its place among that client's flows. It belongs to one thread. */
final class Turns implements AutoCloseable {
    private final PairedRecords flows;

    Turns(Model model) {
        flows = new PairedRecords(1, model.best().needs(), model.rules());
    }

    ClientWindows.Turn of(Parcel flow) {
        flows.clear();
        flows.add(flow.first(), flow.second());
        return ClientWindows.Turn.of(flows.batch().flow(0));
    }

    @Override
    public void close() {
        flows.close();
    }
}
