package io.flowtell.internal.netflow;

/** Who sent a datagram: a reusable holder. The address is as in a flow record. */
final class Sender {
    long high;
    long low;
    int port;

    Sender set(long addressHigh, long addressLow, int sourcePort) {
        high = addressHigh;
        low = addressLow;
        port = sourcePort;
        return this;
    }
}
