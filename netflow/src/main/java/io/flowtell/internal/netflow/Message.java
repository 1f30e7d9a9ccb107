package io.flowtell.internal.netflow;

/** What a set of records needs from the message around it: a reusable holder. */
final class Message {
    int version;
    int port;
    long exportNs;

    /** At the export; IPFIX has none. */
    int uptimeMs;

    /** NetFlow v5's sampling rate; 0 if there is none. */
    int rate;

    void copy(Message other) {
        version = other.version;
        port = other.port;
        exportNs = other.exportNs;
        uptimeMs = other.uptimeMs;
        rate = other.rate;
    }
}
