package io.flowtell.internal.labels;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.Headers.join;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.capture.TestPacket;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;

/** Builds messages with names in them, and packets between one client and one server. */
final class NamePackets {
    static final String CLIENT = "192.0.2.1";
    static final String SERVER = "198.51.100.7";

    private NamePackets() {}

    static byte[] text(String text) {
        return text.getBytes(ISO_8859_1);
    }

    static byte[] sized(byte[]... parts) {
        byte[] all = join(parts);
        return join(hex("%04x".formatted(all.length)), all);
    }

    static byte[] hello(String name, int random, int configId) {
        byte[] ech =
                configId < 0 ? hex("") : join(hex("fe0d"), sized(hex("0000010001%02x00000000".formatted(configId))));
        byte[] extensions =
                sized(hex("0000"), sized(sized(hex("00"), sized(text(name)))), hex("0015"), sized(new byte[100]), ech);
        return join(
                hex("0100"),
                sized(hex("0303%08x".formatted(random)), new byte[28], hex("00 00021301 0100"), extensions));
    }

    static byte[] records(byte[] message, int size) {
        return join(IntStream.iterate(0, at -> at < message.length, at -> at + size)
                .mapToObj(at -> join(
                        hex("160301"), sized(Arrays.copyOfRange(message, at, Math.min(at + size, message.length)))))
                .toArray(byte[][]::new));
    }

    static TestPacket tcp(double seconds, int port, int sequence, int flags, byte[] payload) {
        return at(seconds, Headers.ip(CLIENT, SERVER, 6, Headers.tcp(port, 443, sequence, 1, flags, hex(""), payload)));
    }

    /** A hello in a SYN, as TCP Fast Open sends it. */
    static TestPacket tls(double seconds, int port, String name, int configId) {
        int random = (int) (seconds * 1000);
        return tcp(seconds, port, random, TcpFlags.SYN, records(hello(name, random, configId), 1000));
    }

    /** Leads to the server through one CNAME, which has this TTL. */
    static byte[] answer(String name, int ttl) {
        return join(
                hex("0001 8180 0001 0002 0000 0000"),
                dnsName(name),
                hex("00010001 c00c 00050001 %08x".formatted(ttl)),
                sized(dnsName("edge.cdn.test")),
                dnsName("EDGE.cdn.test"),
                hex("00010001 00000e10 0004 c6336407"));
    }

    static byte[] httpsAnswer(String publicName) {
        byte[] config = sized(
                hex("07 0020 0001aa 000400010001 00 %02x".formatted(publicName.length())),
                text(publicName),
                hex("0000"));
        return join(
                hex("0001 8180 0001 0001 0000 0000"),
                dnsName("hidden.test"),
                hex("00410001 c00c 00410001 0000003c"),
                sized(hex("0001 00 0005"), sized(sized(hex("fe0d"), config))));
    }

    static TestPacket dns(double seconds, String client, int port, byte[] message) {
        return at(seconds, Headers.ip("192.0.2.53", client, 17, Headers.udp(port, 40_000, message)));
    }

    static TestPacket udp(double seconds, byte[]... coalesced) {
        return at(seconds, Headers.ip(CLIENT, SERVER, 17, Headers.udp(50_000, 443, join(coalesced))));
    }

    /** With one CRYPTO frame, sealed with the keys of {@code keyId} and addressed to {@code id}. */
    static byte[] initial(int version, String keyId, String id, byte[] hello, int from, int to)
            throws GeneralSecurityException {
        InitialCipher.Keys keys = new InitialCipher().keys(QuicVersion.of(version), hex(keyId));
        byte[] frames = join(
                hex("01 0200000000 06 %04x %04x".formatted(0x4000 | from, 0x4000 | (to - from))),
                Arrays.copyOfRange(hello, from, to),
                new byte[50]);
        byte[] header = hex("%s %08x %02x%s 00 00 %04x 02"
                .formatted(version == 1 ? "c0" : "d0", version, id.length() / 2, id, 0x4000 | (frames.length + 17)));
        byte[] nonce = keys.iv().clone();
        nonce[11] ^= 2;
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, keys.payload(), new GCMParameterSpec(128, nonce));
        cipher.updateAAD(header);
        byte[] sealed = cipher.doFinal(frames);
        cipher = Cipher.getInstance("AES/ECB/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, keys.header());
        byte[] mask = cipher.doFinal(sealed, 3, 16);
        header[0] ^= (byte) (mask[0] & 15);
        header[header.length - 1] ^= mask[1];
        return join(header, sealed);
    }

    static TestPacket at(double seconds, byte[] ip) {
        return TestPacket.of(LinkType.RAW, ip).at(Conversation.START_NS + (long) (seconds * 1e9));
    }

    private static byte[] dnsName(String name) {
        return text(Stream.of(name.split("\\.", -1))
                .map(label -> (char) label.length() + label)
                .collect(Collectors.joining("", "", "\0")));
    }
}
