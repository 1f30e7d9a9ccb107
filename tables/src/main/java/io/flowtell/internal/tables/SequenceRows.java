package io.flowtell.internal.tables;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.RowFlows;
import java.io.IOException;

/** Makes flows of a table's rows for a model that reads each client's latest flows. It belongs to one thread. */
public final class SequenceRows implements AutoCloseable {
    private final boolean rowOrder;
    private final RowFlows flows = new RowFlows(1);

    /** @param rowOrder whether a row's sequence is the rows above it, whoever their clients are */
    public SequenceRows(boolean rowOrder) {
        this.rowOrder = rowOrder;
    }

    /** The current row's, valid until the next call. */
    public Flow flowOf(FeatureTable table) throws IOException {
        Endpoints ends = table.bothWays();
        if (!rowOrder) {
            ends.checkClientAndTime();
        }
        flows.fill(0, ends.request, ends.replyPackets, ends.replyBytes, ends.lacks);
        return flows.flow(0);
    }

    /** Passes on a flow of {@link #flowOf}. */
    public void add(Flow flow, float[][] columns, ClientWindows windows) {
        if (rowOrder) {
            windows.addInTurn(flow, columns, 0);
        } else {
            windows.add(flow, columns, 0);
        }
    }

    @Override
    public void close() {
        flows.close();
    }
}
