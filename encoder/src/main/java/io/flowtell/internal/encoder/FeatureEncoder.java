package io.flowtell.internal.encoder;

import static org.agrona.UnsafeApi.getByte;

import io.flowtell.internal.ringbuffer.HeaderBytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a list of features, and no others, out of batches. Training and serving both encode through it. */
public final class FeatureEncoder {
    private final Feature[] features;
    private final @Nullable Statistic[] statistics;
    private boolean readsStatistics;

    /** The batches must have been gathered under {@link PacketNeeds} that cover these features. */
    public FeatureEncoder(List<Feature> features) {
        this.features = features.toArray(new Feature[0]);
        statistics = new Statistic[this.features.length];
        for (int i = 0; i < statistics.length; i++) {
            if (this.features[i].field() == Field.STATISTIC) {
                statistics[i] = Statistic.of(this.features[i]);
                readsStatistics = true;
            }
        }
    }

    /** Fills {@code columns[feature][row]} for every row of the batch. */
    public void encode(FlowBatch batch, float[][] columns) {
        for (int row = 0; readsStatistics && row < batch.size(); row++) {
            encodeStatistics(batch.statistics(row), columns, row);
        }
        for (int i = 0; i < features.length; i++) {
            Feature feature = features[i];
            if (feature.field().scope() == Field.Scope.HEADER) {
                encodeBit(feature, batch, columns[i]);
            } else if (statistics[i] == null) {
                encodeNumber(feature, batch, columns[i]);
            }
        }
    }

    /** A row at a time, since a record's statistics share work. */
    private void encodeStatistics(RecordStatistics record, float[][] columns, int row) {
        for (int i = 0; i < statistics.length; i++) {
            Statistic statistic = statistics[i];
            if (statistic != null) {
                columns[i][row] = (float) record.get(statistic);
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
