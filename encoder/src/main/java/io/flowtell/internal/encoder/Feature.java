package io.flowtell.internal.encoder;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One number that a model reads.
 *
 * @param packet which packet, or which data packet, from 0; 0 for a field of the whole flow; for a statistic, how many of its client's
 *     flows back
 * @param bit which bit of a header field, from the most significant; otherwise 0
 * @param statistic for {@link Field#STATISTIC} its id, which may be that of any table's column; otherwise empty
 */
public record Feature(Field field, int packet, int bit, String statistic) {
    /** The most flows of a client that a model reads. */
    public static final int MAX_WINDOW = 1000;

    public Feature {
        int packets =
                field == Field.STATISTIC ? MAX_WINDOW : field.scope() == Field.Scope.FLOW ? 1 : FlowRules.MAX_PACKETS;
        int bits = field.scope() == Field.Scope.HEADER ? field.width() : 1;
        if (packet < 0 || packet >= packets || bit < 0 || bit >= bits) {
            throw new IllegalArgumentException(field.id() + " has no packet " + packet + " or bit " + bit);
        }
        if (statistic.isEmpty() == (field == Field.STATISTIC)) {
            throw new IllegalArgumentException("a statistic must be named, such as tx_bytes");
        }
    }

    public Feature(Field field, int packet, int bit) {
        this(field, packet, bit, "");
    }

    public static Feature ofStatistic(String id) {
        return new Feature(Field.STATISTIC, 0, 0, id);
    }

    /**
     * These statistics of a flow, then those of its client's flow before, and so on. Where the client has had fewer, they are NaN.
     *
     * @throws IllegalArgumentException if the length is out of range
     */
    public static List<Feature> window(List<Feature> statistics, int length) {
        if (length < 1 || length > MAX_WINDOW) {
            throw new IllegalArgumentException("the sequence length must be from 1 to " + MAX_WINDOW);
        }
        return IntStream.range(0, length)
                .boxed()
                .flatMap(back -> statistics.stream().map(own -> new Feature(own.field, back, 0, own.statistic)))
                .toList();
    }

    /** Of how many flows of a client these are: more than 1 if they take {@link ClientWindows}. */
    public static int windowLength(List<Feature> features) {
        int length = 1;
        for (Feature feature : features) {
            length = Math.max(length, feature.field == Field.STATISTIC ? feature.packet + 1 : 1);
        }
        return length;
    }

    /** What each flow must give for these to be read, of it or of a later flow of its client. */
    public static List<Feature> ofOneFlow(List<Feature> features) {
        return windowLength(features) == 1
                ? features
                : features.stream().map(Feature::ofLatest).distinct().toList();
    }

    /** Whether these describe whole records. Such features are never mixed with others. */
    public static boolean areOfRecords(List<Feature> features) {
        return !features.isEmpty() && features.getFirst().field == Field.STATISTIC;
    }

    /** For header bits, the column name that nPrintML uses. */
    public String name() {
        return switch (field.scope()) {
            case FLOW -> field.id();
            case DATA_PACKET -> field.id() + "_" + packet;
            case HEADER -> "pkt_" + packet + "_" + field.id() + "_" + bit;
            case RECORD -> packet == 0 ? statistic : statistic + "_" + packet + "_back";
        };
    }

    /** What it is ranked and chosen with: all features of a field go together, and each statistic alone. */
    public String group() {
        return field == Field.STATISTIC ? statistic : field.id();
    }

    /** The same, of the flow itself if this is of an earlier one. */
    Feature ofLatest() {
        return field == Field.STATISTIC ? ofStatistic(statistic) : this;
    }

    // Spelt out because a record's own are linked at their first call, which would slow every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Feature that
                && field == that.field
                && packet == that.packet
                && bit == that.bit
                && statistic.equals(that.statistic);
    }

    @Override
    public int hashCode() {
        return (field.ordinal() * FlowRules.MAX_PACKETS + packet) * 331 + bit + statistic.hashCode();
    }
}
