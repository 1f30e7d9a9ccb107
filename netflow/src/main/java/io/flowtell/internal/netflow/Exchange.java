package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.encoder.Connections;
import io.flowtell.internal.netflow.Match.End;

/** What two ends have sent each other between two replies of a switch, gathered from its entries. */
final class Exchange {
    private static final int IPV4_HEADER_BYTES = 20;
    private static final int IPV6_HEADER_BYTES = 40;

    /** The same for both directions. */
    record Key(boolean ipv6, int protocol, End lower, End higher) {
        static Key of(Match match) {
            return match.source().compareTo(match.destination()) <= 0
                    ? new Key(match.ipv6(), match.protocol(), match.source(), match.destination())
                    : new Key(match.ipv6(), match.protocol(), match.destination(), match.source());
        }
    }

    private final Key key;
    private final Direction fromLower = new Direction();
    private final Direction fromHigher = new Direction();

    Exchange(Key key) {
        this.key = key;
    }

    /**
     * Entries must come table by table. One without new traffic still tells who began.
     *
     * @param packets those that are new, as the frames' bytes are
     * @param spanNs before the reply, in which they came
     */
    void add(FlowEntry entry, long packets, long frameBytes, long spanNs) {
        Direction direction = entry.match().source().equals(key.lower) ? fromLower : fromHigher;
        direction.ageNs = Math.max(direction.ageNs, entry.ageNs());
        if (packets > 0) {
            long least = packets * (key.ipv6 ? IPV6_HEADER_BYTES : IPV4_HEADER_BYTES);
            direction.add(
                    entry.table(),
                    packets,
                    Math.max(least, frameBytes - packets * entry.match().linkBytes()),
                    spanNs);
        }
    }

    boolean hasTraffic() {
        return fromLower.packets > 0 || fromHigher.packets > 0;
    }

    /**
     * Gives a record for each direction, even for a silent one: the flow then ends at once, and waits for no later reply's.
     *
     * @param record has its exporter and arrival
     */
    void deliver(FlowRecord record, long endNs, PacketHandler handler) {
        boolean lowerIsClient = isLowerTheClient();
        record.ipv6 = key.ipv6;
        record.protocol = key.protocol;
        record.sourceHigh = key.lower.high();
        record.sourceLow = key.lower.low();
        record.sourcePort = key.lower.port();
        record.destinationHigh = key.higher.high();
        record.destinationLow = key.higher.low();
        record.destinationPort = key.higher.port();
        record.role = lowerIsClient ? FlowRecord.Role.CLIENT : FlowRecord.Role.SERVER;
        deliver(fromLower, record, endNs, handler);
        record.turnAround();
        deliver(fromHigher, record, endNs, handler);
    }

    private void deliver(Direction direction, FlowRecord record, long endNs, PacketHandler handler) {
        long spanNs = direction.packets > 0 ? direction.spanNs : Math.max(fromLower.spanNs, fromHigher.spanNs);
        record.startNs = Math.max(0, endNs - spanNs);
        record.durationNs =
                direction.packets > 0 && fromLower.packets + fromHigher.packets > 1 ? endNs - record.startNs : 0;
        record.packets = direction.packets;
        record.bytes = direction.bytes;
        handler.onFlowRecord(record);
        handler.onExport(ExportCounter.RECORDS, Long.signum(direction.packets));
    }

    /** A port that is matched alone is the server's. Otherwise the ports tell, or the older entry. */
    private boolean isLowerTheClient() {
        if (key.lower.port() == 0 && key.higher.port() != 0) {
            return true;
        }
        return !Connections.isServerFirst(key.protocol == IpProtocol.TCP, key.lower.port(), key.higher.port())
                && fromLower.ageNs > fromHigher.ageNs;
    }

    /** A packet meets one entry of a table, but may pass several tables. So the table that saw the most counts. */
    private static final class Direction {
        long ageNs = -1;
        long packets;
        long bytes;
        long spanNs;
        private int table;
        private long tablePackets;
        private long tableBytes;

        void add(int ofTable, long morePackets, long moreBytes, long overNs) {
            tablePackets = morePackets + (ofTable == table ? tablePackets : 0);
            tableBytes = moreBytes + (ofTable == table ? tableBytes : 0);
            table = ofTable;
            spanNs = Math.max(spanNs, overNs);
            if (tablePackets > packets) {
                packets = tablePackets;
                bytes = tableBytes;
            }
        }
    }
}
