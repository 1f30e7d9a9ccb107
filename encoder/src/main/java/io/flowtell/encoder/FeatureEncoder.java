package io.flowtell.encoder;

import static org.agrona.UnsafeApi.getByte;

import io.flowtell.ringbuffer.HeaderBytes;
import java.util.List;

/** Reads a list of features, and no others, out of batches. Training and serving both encode through it. */
public final class FeatureEncoder {
    private final Feature[] features;

    /** The batches must have been gathered under {@link PacketNeeds} that cover these features. */
    public FeatureEncoder(List<Feature> features) {
        this.features = features.toArray(new Feature[0]);
    }

    /** Fills {@code columns[feature][row]} for every row of the batch. */
    public void encode(FlowBatch batch, float[][] columns) {
        for (int i = 0; i < features.length; i++) {
            Feature feature = features[i];
            if (feature.field().scope() == Field.Scope.HEADER) {
                encodeBit(feature, batch, columns[i]);
            } else {
                encodeNumber(feature, batch, columns[i]);
            }
        }
    }

    private static void encodeNumber(Feature feature, FlowBatch batch, float[] column) {
        Field field = feature.field();
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            int value = switch (field) {
                case SIZE -> batch.firstPackets(row).size(feature.packet());
                case GAP -> batch.firstPackets(row).gapMicros(feature.packet());
                case PROTO -> flow.protocol();
                case PARTIAL -> flow.isPartial() ? 1 : 0;
                case SERVER_PORT -> flow.port(flow.server());
                default -> throw new IllegalArgumentException(field + " is a header field");
            };
            column[row] = (float) value;
        }
    }

    private static void encodeBit(Feature feature, FlowBatch batch, float[] column) {
        HeaderBytes.Layer layer = feature.field().layer();
        int bit = feature.field().firstBit() + feature.bit();
        int index = bit >> 3;
        int shift = 7 - (bit & 7);
        for (int row = 0; row < batch.size(); row++) {
            long headers = batch.firstPackets(row).headers(feature.packet());
            int absent = (HeaderBytes.length(headers, layer) - index - 1) >> 31;
            column[row] = (float) (((getByte(HeaderBytes.start(headers, layer) + index) >> shift) & 1) | absent);
        }
    }
}
