package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes CSV rows of a flow's identity, numbers and label. It allocates only when the label changes, and belongs to one thread. */
public final class FeatureRows {
    /** The columns that {@link #begin} writes. */
    public static final List<String> IDENTITY = List.of("ts", "src_ip", "src_port", "dst_ip", "dst_port", "protocol");

    /** Those of {@link #beginAsCic}. */
    static final List<String> CIC_IDENTITY =
            List.of("Flow ID", "Src IP", "Src Port", "Dst IP", "Dst Port", "Protocol", "Timestamp");

    /** More than the identity takes. */
    private static final int IDENTITY_BYTES = 256;

    /** More than any number takes, with its comma. */
    private static final int NUMBER_BYTES = 24;

    private final int rowBytes;
    private TextBuffer text;
    private @Nullable String label;
    private TextBuffer.Literal rowEnd = new TextBuffer.Literal("\n");

    /** @param output takes whole rows, and must have consumed them when it returns */
    public FeatureRows(int numbers, Consumer<ByteBuffer> output) {
        rowBytes = IDENTITY_BYTES + numbers * NUMBER_BYTES;
        text = new TextBuffer(rowBytes, output);
    }

    /** The label is null for rows without that column. */
    public void begin(Flow flow, @Nullable String newLabel) {
        useLabel(newLabel);
        text.putTimestamp(flow.firstTimestampNs());
        putTuple(flow);
    }

    /** The value must be finite. */
    public void put(double value) {
        text.put(',');
        if (value < 0) {
            text.put('-');
        }
        text.putDecimal(Math.abs(value));
    }

    public void end() {
        text.put(rowEnd).endRow();
    }

    public void flush() {
        text.flush();
    }

    void beginAsCic(Flow flow, @Nullable String newLabel) {
        useLabel(newLabel);
        text.putAddress(flow, flow.client())
                .put('-')
                .putAddress(flow, flow.server())
                .put('-');
        text.putNumber(flow.port(flow.client()))
                .put('-')
                .putNumber(flow.port(flow.server()))
                .put('-')
                .putNumber(flow.protocol());
        putTuple(flow);
        text.put(',').putTimestamp(flow.firstTimestampNs());
    }

    private void putTuple(Flow flow) {
        text.put(',').putAddress(flow, flow.client()).put(',').putNumber(flow.port(flow.client()));
        text.put(',').putAddress(flow, flow.server()).put(',').putNumber(flow.port(flow.server()));
        text.put(',').putNumber(flow.protocol());
    }

    private void useLabel(@Nullable String next) {
        if (!Objects.equals(next, label)) {
            label = next;
            rowEnd = new TextBuffer.Literal(next == null ? "\n" : "," + RowSyntax.CSV.text(next) + "\n");
            text = text.withRoomFor(rowBytes + rowEnd.length());
        }
    }
}
