package io.flowtell.internal.capture;

/**
 * What an exporter says of one direction of a flow. Its source fills it, and overwrites it with the next. Addresses are as in
 * {@link Packet}.
 */
public final class FlowRecord {
    /** Which end of the flow the source is. Most exporters do not say. */
    public enum Role {
        UNKNOWN,
        CLIENT,
        SERVER
    }

    /** When it arrived, which drives the packet clock; in a table, when it ended. */
    public long arrivalNs;

    /** A digest of who exported it. Only one exporter's records are paired. */
    public int exporter;

    public boolean ipv6;
    public long sourceHigh;
    public long sourceLow;
    public long destinationHigh;
    public long destinationLow;
    public int protocol;

    /** 0 unless the protocol is TCP or UDP. */
    public int sourcePort;

    public int destinationPort;
    public Role role = Role.UNKNOWN;

    /** Of all its packets together; see {@link TcpFlags}. */
    public int tcpFlags;

    /** Since the epoch, and within {@link Frame#MAX_TIMESTAMP_NS}. */
    public long startNs;

    public long durationNs;

    /** Multiplied by the sampling rate, as the bytes are. */
    public long packets;

    /** Whole IP packets. */
    public long bytes;

    /** Makes it the record of the other direction, but for its counters. */
    public void turnAround() {
        long high = sourceHigh;
        long low = sourceLow;
        int port = sourcePort;
        sourceHigh = destinationHigh;
        sourceLow = destinationLow;
        sourcePort = destinationPort;
        destinationHigh = high;
        destinationLow = low;
        destinationPort = port;
        if (role != Role.UNKNOWN) {
            role = role == Role.CLIENT ? Role.SERVER : Role.CLIENT;
        }
    }
}
