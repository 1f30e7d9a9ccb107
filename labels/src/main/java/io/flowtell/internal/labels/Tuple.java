package io.flowtell.internal.labels;

import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.encoder.Flow;
import java.security.SecureRandom;
import org.jspecify.annotations.Nullable;

/** A protocol and two endpoints, from sender to receiver. One that is a key in a map is never {@link #set} again. */
final class Tuple {
    /** Secret, so that no capture can crowd one bucket of a map. */
    private static final long SEED = new SecureRandom().nextLong();

    private long fromHigh;
    private long fromLow;
    private long toHigh;
    private long toLow;
    private int fromPort;
    private int toPort;
    private int protocol;
    private boolean ipv6;

    /** From the client to the server. */
    static Tuple of(Flow flow) {
        Tuple tuple = between(Address.of(flow, flow.client()), Address.of(flow, flow.server()));
        tuple.fromPort = flow.port(flow.client());
        tuple.toPort = flow.port(flow.server());
        tuple.protocol = flow.protocol();
        return tuple;
    }

    /** Without ports or protocol. */
    static Tuple between(Address from, Address to) {
        Tuple tuple = new Tuple();
        tuple.fromHigh = from.high();
        tuple.fromLow = from.low();
        tuple.toHigh = to.high();
        tuple.toLow = to.low();
        tuple.ipv6 = to.ipv6();
        return tuple;
    }

    void set(Packet packet) {
        fromHigh = packet.sourceHigh();
        fromLow = packet.sourceLow();
        toHigh = packet.destinationHigh();
        toLow = packet.destinationLow();
        fromPort = packet.sourcePort();
        toPort = packet.destinationPort();
        protocol = packet.protocol();
        ipv6 = packet.isIpv6();
    }

    Tuple copy() {
        return reversed().reversed();
    }

    Tuple reversed() {
        Tuple tuple = between(receiver(), new Address(ipv6, fromHigh, fromLow));
        tuple.fromPort = toPort;
        tuple.toPort = fromPort;
        tuple.protocol = protocol;
        return tuple;
    }

    /** A copy that is the same for both directions. */
    Tuple undirected() {
        boolean ascending =
                fromPort != toPort ? fromPort < toPort : fromLow != toLow ? fromLow < toLow : fromHigh < toHigh;
        return ascending ? copy() : reversed();
    }

    Address receiver() {
        return new Address(ipv6, toHigh, toLow);
    }

    boolean isFromDnsServer() {
        return fromPort == DnsResponse.PORT;
    }

    /** A guess, for when nothing better is known. */
    boolean seemsFromClient() {
        return toPort < fromPort;
    }

    long digest(long seed) {
        long ports = (long) fromPort << 16 | toPort;
        return mix(mix(mix(mix(mix(seed, fromHigh), fromLow), toHigh), toLow), ports);
    }

    private static long mix(long digest, long value) {
        long product = (digest ^ value) * 0xD6E8FEB86659FD93L;
        return product ^ product >>> 32;
    }

    @Override
    public int hashCode() {
        return (int) digest(SEED);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Tuple that
                && fromLow == that.fromLow
                && toLow == that.toLow
                && fromPort == that.fromPort
                && toPort == that.toPort
                && fromHigh == that.fromHigh
                && toHigh == that.toHigh
                && protocol == that.protocol
                && ipv6 == that.ipv6;
    }
}
