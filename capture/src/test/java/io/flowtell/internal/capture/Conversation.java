package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.PSH;
import static io.flowtell.internal.capture.TcpFlags.SYN;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Scripts the Ethernet frames between two endpoints, a millisecond apart unless told otherwise. It keeps TCP's sequence
 * numbers, which start just short of wrapping round, and gives every payload its own content.
 */
public final class Conversation {
    /** 2023-11-14T22:13:20Z, when a conversation starts unless told otherwise. */
    public static final long START_NS = 1_700_000_000_000_000_000L;

    private static final long STEP_NS = 1_000_000;
    private static final int SEQUENCE_STEP = 1_000_000;

    public enum Side {
        CLIENT,
        SERVER
    }

    private final int protocol;
    private final String[] hosts = new String[2];
    private final int[] ports = new int[2];
    private final int[] sequences = {-SEQUENCE_STEP - 50, Integer.MAX_VALUE - SEQUENCE_STEP - 50};
    private final List<TestPacket> packets = new ArrayList<>();
    private UnaryOperator<byte[]> link = Headers::ethernet;
    private byte[] options = {};
    private long nextNs = START_NS;

    private Conversation(int protocol, String... endpoints) {
        this.protocol = protocol;
        for (int side = 0; side < 2; side++) {
            int colon = endpoints[side].lastIndexOf(':');
            hosts[side] = endpoints[side].substring(0, colon);
            ports[side] = Integer.parseInt(endpoints[side].substring(colon + 1));
        }
    }

    /** Endpoints are written {@code 192.0.2.1:443} or {@code [2001:db8::1]:443}. */
    public static Conversation tcp(String client, String server) {
        return new Conversation(IpProtocol.TCP, client, server);
    }

    public static Conversation tcp() {
        return tcp("192.0.2.1:40000", "192.0.2.2:443");
    }

    public static Conversation udp(String client, String server) {
        return new Conversation(IpProtocol.UDP, client, server);
    }

    public static Conversation udp() {
        return udp("192.0.2.1:40000", "192.0.2.2:53");
    }

    /** Echo requests from the client and replies from the server, between plain addresses. */
    public static Conversation ping(String client, String server) {
        return new Conversation(
                client.contains(":") ? IpProtocol.ICMPV6 : IpProtocol.ICMP, client + ":0", server + ":0");
    }

    /** Sets how later IP packets become Ethernet frames: the place for tags and tunnels. */
    public Conversation over(UnaryOperator<byte[]> link) {
        this.link = link;
        return this;
    }

    /** Later TCP packets carry the 12 bytes of the timestamp option. */
    public Conversation withTcpTimestamps() {
        options = Headers.hex("0101 080a 00000001 00000002");
        return this;
    }

    /** Sets the time of the next packet. */
    public Conversation at(long timestampNs) {
        nextNs = timestampNs;
        return this;
    }

    /** Sets how long after the last packet the next one comes. */
    public Conversation after(Duration silence) {
        return at(packets.getLast().timestampNs() + silence.toNanos());
    }

    public Conversation handshake() {
        return handshake(1460, 1460);
    }

    /** Opens a new connection, with new sequence numbers. */
    public Conversation handshake(int clientMss, int serverMss) {
        sequences[0] += SEQUENCE_STEP;
        sequences[1] += SEQUENCE_STEP;
        send(0, SYN, Headers.hex("0204%04x".formatted(clientMss)), 0);
        send(1, SYN | ACK, Headers.hex("0204%04x".formatted(serverMss)), 0);
        return flags(Side.CLIENT, ACK);
    }

    /** A packet for each payload size: positive from the client, negative from the server. */
    public Conversation data(int... signedSizes) {
        for (int size : signedSizes) {
            send(size < 0 ? 1 : 0, PSH | ACK, options, Math.abs(size));
        }
        return this;
    }

    /** A packet from the client that begins with this text, and is filled up to the size. */
    public Conversation request(String text, int size) {
        return send(0, PSH | ACK, options, Arrays.copyOf(text.getBytes(StandardCharsets.US_ASCII), size));
    }

    /** A packet without payload. */
    public Conversation flags(Side sender, int tcpFlags) {
        return send(sender.ordinal(), tcpFlags, options, 0);
    }

    /** A FIN each way and the last ACK. */
    public Conversation close() {
        return flags(Side.CLIENT, FIN | ACK).flags(Side.SERVER, FIN | ACK).flags(Side.CLIENT, ACK);
    }

    /** Repeats a packet byte for byte: 1 is the last, 2 the one before. */
    public Conversation repeat(int back) {
        return add(packets.get(packets.size() - back));
    }

    /** Removes a packet that the capture missed, counted as in {@link #repeat}. */
    public Conversation lose(int back) {
        packets.remove(packets.size() - back);
        return this;
    }

    /** Lets the last packet overtake the one before. */
    public Conversation reorder() {
        return repeat(2).lose(3);
    }

    public List<TestPacket> packets() {
        return List.copyOf(packets);
    }

    private Conversation send(int from, int flags, byte[] tcpOptions, int size) {
        byte[] payload = new byte[size];
        Arrays.fill(payload, (byte) (packets.size() + 1));
        return send(from, flags, tcpOptions, payload);
    }

    private Conversation send(int from, int flags, byte[] tcpOptions, byte[] payload) {
        int to = from ^ 1;
        int acknowledged = (flags & ACK) != 0 ? sequences[to] : 0;
        byte[] transport = switch (protocol) {
            case IpProtocol.TCP ->
                Headers.tcp(ports[from], ports[to], sequences[from], acknowledged, flags, tcpOptions, payload);
            case IpProtocol.UDP -> Headers.udp(ports[from], ports[to], payload);
            case IpProtocol.ICMP -> Headers.icmp(from == 0 ? 8 : 0, payload);
            default -> Headers.icmp(128 + from, payload);
        };
        sequences[from] += payload.length + Integer.bitCount(flags & (SYN | FIN));
        return add(
                TestPacket.of(LinkType.ETHERNET, link.apply(Headers.ip(hosts[from], hosts[to], protocol, transport))));
    }

    private Conversation add(TestPacket packet) {
        packets.add(packet.at(nextNs));
        nextNs += STEP_NS;
        return this;
    }
}
