package io.flowtell.internal.labels;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Opens a QUIC client's Initial packets, whose keys follow from a connection id that is sent in the clear. One thread uses it. */
final class InitialCipher {
    @SuppressWarnings("ArrayRecordComponent")
    record Keys(SecretKeySpec payload, byte[] iv, SecretKeySpec header) {}

    private static final int SECRET_BYTES = 32;
    private static final int BLOCK_BYTES = 16;
    private static final int IV_BYTES = 12;
    private static final int MAX_NUMBER_BYTES = 4;

    /** From the packet number on, the least that can be opened. */
    static final int LEAST_BYTES = MAX_NUMBER_BYTES + BLOCK_BYTES;

    private final Mac hmac;
    private final Cipher block;
    private final Cipher authenticated;
    private final Cipher counter;

    InitialCipher() {
        try {
            hmac = Mac.getInstance("HmacSHA256");
            block = Cipher.getInstance("AES/ECB/NoPadding");
            authenticated = Cipher.getInstance("AES/GCM/NoPadding");
            counter = Cipher.getInstance("AES/CTR/NoPadding");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    Keys keys(QuicVersion version, byte[] connectionId) {
        try {
            useSecret(version.salt());
            useSecret(hmac.doFinal(connectionId));
            useSecret(expand("client in", SECRET_BYTES));
            String prefix = version.labelPrefix();
            return new Keys(
                    new SecretKeySpec(expand(prefix + "key", BLOCK_BYTES), "AES"),
                    expand(prefix + "iv", IV_BYTES),
                    new SecretKeySpec(expand(prefix + "hp", BLOCK_BYTES), "AES"));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * The frames of a packet, or null if the keys are not its own. A packet that is not whole cannot be checked, and gives
     * noise under the wrong keys.
     *
     * @param numberAt where the packet number begins, with {@link #LEAST_BYTES} to follow
     */
    byte @Nullable [] open(Keys keys, byte[] packet, int numberAt, boolean whole) {
        try {
            block.init(Cipher.ENCRYPT_MODE, keys.header);
            byte[] mask = block.doFinal(packet, numberAt + MAX_NUMBER_BYTES, BLOCK_BYTES);
            byte first = (byte) (packet[0] ^ (mask[0] & 0x0F));
            int numberBytes = (first & 3) + 1;
            byte[] header = Arrays.copyOf(packet, numberAt + numberBytes);
            header[0] = first;
            byte[] nonce = Arrays.copyOf(keys.iv, BLOCK_BYTES);
            for (int i = 0; i < numberBytes; i++) {
                header[numberAt + i] ^= mask[1 + i];
                nonce[IV_BYTES - numberBytes + i] ^= header[numberAt + i];
            }
            if (!whole) {
                // GCM encrypts in counter mode, from block 2.
                nonce[BLOCK_BYTES - 1] = 2;
                counter.init(Cipher.DECRYPT_MODE, keys.payload, new IvParameterSpec(nonce));
                return counter.doFinal(packet, header.length, packet.length - header.length);
            }
            authenticated.init(
                    Cipher.DECRYPT_MODE,
                    keys.payload,
                    new GCMParameterSpec(BLOCK_BYTES * Byte.SIZE, nonce, 0, IV_BYTES));
            authenticated.updateAAD(header);
            return authenticated.doFinal(packet, header.length, packet.length - header.length);
        } catch (AEADBadTagException e) {
            return null;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private void useSecret(byte[] secret) throws GeneralSecurityException {
        hmac.init(new SecretKeySpec(secret, hmac.getAlgorithm()));
    }

    /** TLS 1.3's HKDF-Expand-Label with no context, for at most one block. */
    private byte[] expand(String label, int length) {
        byte[] name = ("tls13 " + label).getBytes(US_ASCII);
        hmac.update(new byte[] {0, (byte) length, (byte) name.length});
        hmac.update(name);
        return Arrays.copyOf(hmac.doFinal(new byte[] {0, 1}), length);
    }
}
