package io.flowtell;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.CommunityId;
import io.flowtell.internal.pipeline.VerdictNames;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Instant;

/** A flow and its label. It is immutable, and may be kept, or passed to another thread. */
public final class Verdict {
    /** The label of a flow that the model cannot judge, or that is like nothing that it has learnt. */
    public static final String UNKNOWN = Model.UNKNOWN;

    private static final int NO_SCOPE = -1;

    private final long startNs;
    private final boolean ipv6;
    private final long clientHigh;
    private final long clientLow;
    private final long serverHigh;
    private final long serverLow;
    private final char clientPort;
    private final char serverPort;
    private final int protocol;
    private final int selectors;
    private final String label;
    private final float confidence;
    private final String classifier;

    Verdict(Flow flow, VerdictNames names) {
        int client = flow.client();
        int server = flow.server();
        startNs = flow.firstTimestampNs();
        ipv6 = flow.isIpv6();
        clientHigh = flow.addressHigh(client);
        clientLow = flow.addressLow(client);
        serverHigh = flow.addressHigh(server);
        serverLow = flow.addressLow(server);
        clientPort = (char) flow.port(client);
        serverPort = (char) flow.port(server);
        protocol = flow.protocol();
        selectors = flow.selectors();
        label = names.labels().get(flow.label());
        confidence = flow.confidence();
        classifier = names.classifiers().get(flow.classifier());
    }

    /** Returns one of the {@linkplain TrafficModel#labels model's labels}. */
    public String label() {
        return label;
    }

    /** Returns how often such a verdict was right in validation, from 0 to 1; 0 for {@link #UNKNOWN}. */
    public float confidence() {
        return confidence;
    }

    /** Returns the name of the model's classifier that gave the verdict. */
    public String classifier() {
        return classifier;
    }

    /** Returns the time of the first packet. */
    public Instant start() {
        return Instant.ofEpochSecond(0, startNs);
    }

    /** Returns the end that opened the flow. Its port is 0 unless the protocol is TCP or UDP. */
    public InetSocketAddress client() {
        return new InetSocketAddress(address(clientHigh, clientLow), clientPort);
    }

    /** Returns the other end. */
    public InetSocketAddress server() {
        return new InetSocketAddress(address(serverHigh, serverLow), serverPort);
    }

    /** Returns the IP protocol's number: 6 for TCP, 17 for UDP. */
    public int protocol() {
        return protocol;
    }

    /** Computes the Community ID, by which Zeek and Suricata name the same flow. */
    public String communityId() {
        return new String(
                new CommunityId().of(ipv6, clientHigh, clientLow, serverHigh, serverLow, protocol, selectors),
                US_ASCII);
    }

    @Override
    public String toString() {
        return start() + " " + IpProtocol.name(protocol) + " " + client() + " > " + server() + " " + label;
    }

    private InetAddress address(long high, long low) {
        try {
            return ipv6
                    ? Inet6Address.getByAddress(
                            null,
                            ByteBuffer.allocate(2 * Long.BYTES)
                                    .putLong(high)
                                    .putLong(low)
                                    .array(),
                            NO_SCOPE)
                    : InetAddress.getByAddress(
                            ByteBuffer.allocate(Integer.BYTES).putInt((int) low).array());
        } catch (UnknownHostException e) {
            throw new AssertionError("the length is that of an address", e);
        }
    }
}
