package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.Icmp;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.security.DigestException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/**
 * Version 1 of the Community ID with seed 0, by which Zeek, Suricata and Wireshark name a flow alike. It allocates nothing, and belongs to
 * one thread.
 */
public final class CommunityId {
    /** Of the text. */
    public static final int LENGTH = 30;

    private static final int DIGEST_BYTES = 20;

    private final MessageDigest sha1;
    private final Base64.Encoder base64 = Base64.getEncoder();
    private final ByteBuffer tuple = ByteBuffer.allocate(40);
    private final byte[] digest = new byte[DIGEST_BYTES];
    private final ByteBuffer digestWords = ByteBuffer.wrap(digest);
    private final byte[] encoded = new byte[LENGTH - 2];
    private final byte[] text = Arrays.copyOf(new byte[] {'1', ':'}, LENGTH);

    public CommunityId() {
        try {
            sha1 = MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every Java platform has SHA-1", e);
        }
    }

    /** Returns the text in ASCII, which the next call overwrites. */
    public byte[] of(Flow flow) {
        int client = flow.client();
        int server = flow.server();
        return of(
                flow.isIpv6(),
                flow.addressHigh(client),
                flow.addressLow(client),
                flow.addressHigh(server),
                flow.addressLow(server),
                flow.protocol(),
                flow.selectors());
    }

    /** The same from a flow's parts; see {@link Flow#selectors}. */
    public byte[] of(
            boolean ipv6,
            long clientHigh,
            long clientLow,
            long serverHigh,
            long serverLow,
            int protocol,
            int selectors) {
        boolean icmp = Icmp.is(protocol) && selectors != 0;
        int clientPort = icmp ? Icmp.type(selectors) : selectors >>> Character.SIZE;
        int serverPort = icmp ? Icmp.receiverPort(protocol, selectors) : selectors & Character.MAX_VALUE;
        int order = clientHigh != serverHigh
                ? Long.compareUnsigned(clientHigh, serverHigh)
                : clientLow != serverLow ? Long.compareUnsigned(clientLow, serverLow) : clientPort - serverPort;
        boolean clientFirst = order < 0 || (icmp && Icmp.partner(protocol, clientPort) == Icmp.NO_PARTNER);
        tuple.clear().putShort((short) 0);
        putAddress(ipv6, clientFirst ? clientHigh : serverHigh, clientFirst ? clientLow : serverLow);
        putAddress(ipv6, clientFirst ? serverHigh : clientHigh, clientFirst ? serverLow : clientLow);
        tuple.put((byte) protocol).put((byte) 0);
        if (selectors != 0 || protocol == IpProtocol.TCP || protocol == IpProtocol.UDP) {
            tuple.putChar((char) (clientFirst ? clientPort : serverPort))
                    .putChar((char) (clientFirst ? serverPort : clientPort));
        }
        sha1.update(tuple.array(), 0, tuple.position());
        try {
            sha1.digest(digest, 0, DIGEST_BYTES);
        } catch (DigestException e) {
            throw new AssertionError("the digest has room", e);
        }
        base64.encode(digest, encoded);
        System.arraycopy(encoded, 0, text, LENGTH - encoded.length, encoded.length);
        return text;
    }

    /** A number from 0 up that tells this record of the flow last named from any other, and is the same in every run. */
    long recordNumber(Flow flow) {
        return FlowDigest.mix(FlowDigest.mix(digestWords.getLong(0), flow.firstTimestampNs()), flow.segment());
    }

    private void putAddress(boolean ipv6, long high, long low) {
        if (ipv6) {
            tuple.putLong(high).putLong(low);
        } else {
            tuple.putInt((int) low);
        }
    }
}
