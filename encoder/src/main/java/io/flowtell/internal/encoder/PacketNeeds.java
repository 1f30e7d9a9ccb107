package io.flowtell.internal.encoder;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a flow waits for, and keeps, until it is decided.
 *
 * @param headerPackets of how many first packets the headers are read
 * @param dataPackets of how many first packets with a payload the size or time is read
 * @param totals what is kept of a whole record
 */
public record PacketNeeds(int headerPackets, int dataPackets, Totals totals) {
    /** What a flow keeps for its {@link Statistic}s. Each includes those before it. */
    public enum Totals {
        NONE,
        /** When each direction began and ended: with the flow's counters, all that a NetFlow record has. */
        SPANS,
        /** Also lengths, gaps, flags, bulks and pauses. */
        DISTRIBUTIONS;

        Totals or(Totals other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    public PacketNeeds(int headerPackets, int dataPackets) {
        this(headerPackets, dataPackets, Totals.NONE);
    }

    /**
     * What it takes to encode these.
     *
     * @throws IllegalArgumentException for a statistic that the catalogue lacks, naming it
     */
    public static PacketNeeds of(List<Feature> features) {
        int headerPackets = 0;
        int dataPackets = 0;
        Totals totals = Totals.NONE;
        for (Feature feature : features) {
            switch (feature.field().scope()) {
                case HEADER -> headerPackets = Math.max(headerPackets, feature.packet() + 1);
                case DATA_PACKET -> dataPackets = Math.max(dataPackets, feature.packet() + 1);
                case RECORD -> totals = totals.or(Statistic.of(feature).totals());
                case FLOW -> {}
            }
        }
        return new PacketNeeds(headerPackets, dataPackets, totals);
    }

    /** Null if NetFlow or IPFIX records give all of these. */
    public static @Nullable Feature firstBeyondFlowRecords(List<Feature> features) {
        return features.stream()
                .filter(feature -> !of(List.of(feature)).isMetByFlowRecords())
                .findFirst()
                .orElse(null);
    }

    /** Enough for both. */
    public PacketNeeds or(PacketNeeds other) {
        return new PacketNeeds(
                Math.max(headerPackets, other.headerPackets),
                Math.max(dataPackets, other.dataPackets),
                totals.or(other.totals));
    }

    public boolean readsHeaders() {
        return headerPackets > 0;
    }

    /** Whether each record of a flow gets a verdict when it ends, in place of one early verdict for the flow. */
    public boolean decidesAtEnd() {
        return totals != Totals.NONE;
    }

    /** Whether NetFlow or IPFIX records give all that is needed. */
    public boolean isMetByFlowRecords() {
        return !readsFirstPackets() && !readsTransport();
    }

    /** Whether the dispatcher must describe each packet's transport header. */
    public boolean readsTransport() {
        return totals == Totals.DISTRIBUTIONS;
    }

    boolean readsFirstPackets() {
        return headerPackets > 0 || dataPackets > 0;
    }
}
