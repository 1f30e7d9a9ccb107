package io.flowtell.encoder;

import java.util.List;

/**
 * What a flow waits for, and keeps, until it is decided.
 *
 * @param headerPackets of how many first packets the headers are read
 * @param dataPackets of how many first packets with a payload the size or time is read
 */
public record PacketNeeds(int headerPackets, int dataPackets) {
    public static PacketNeeds of(List<Feature> features) {
        int headerPackets = 0;
        int dataPackets = 0;
        for (Feature feature : features) {
            if (feature.field().scope() == Field.Scope.HEADER) {
                headerPackets = Math.max(headerPackets, feature.packet() + 1);
            } else if (feature.field().scope() == Field.Scope.DATA_PACKET) {
                dataPackets = Math.max(dataPackets, feature.packet() + 1);
            }
        }
        return new PacketNeeds(headerPackets, dataPackets);
    }

    /** Enough for both. */
    public PacketNeeds or(PacketNeeds other) {
        return new PacketNeeds(Math.max(headerPackets, other.headerPackets), Math.max(dataPackets, other.dataPackets));
    }

    public boolean readsHeaders() {
        return headerPackets > 0;
    }
}
