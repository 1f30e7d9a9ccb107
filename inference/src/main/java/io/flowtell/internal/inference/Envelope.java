package io.flowtell.internal.inference;

import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * What surrounds the body of a stored file, big-endian. It is the same in every version, so any release can tell a newer file
 * from a damaged one.
 *
 * <pre>
 * 0 magic   8 format version   12 body length   16 body   then the CRC-32C of all that comes before
 * </pre>
 *
 * @param magic eight ASCII letters
 * @param remedy what to do about a damaged file
 */
public record Envelope(String magic, int version, String remedy) {
    public static final int HEADER_BYTES = 16;

    private static final int MAX_BODY_BYTES = 1 << 30;

    /** Reads a body. It throws {@link IllegalArgumentException} or {@link BufferUnderflowException} for a damaged one. */
    public interface Decoder<T> {
        T decode(ByteBuffer body);
    }

    /** Whether a file with this header is of this kind. */
    public boolean begins(byte[] header) {
        return new String(header, StandardCharsets.ISO_8859_1).startsWith(magic);
    }

    /** Replaces the file in one step, so that a reader or a crash never meets half of it. */
    public void write(byte[] body, Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES + body.length + Integer.BYTES);
        bytes.put(magic.getBytes(StandardCharsets.US_ASCII))
                .putInt(version)
                .putInt(body.length)
                .put(body);
        bytes.putInt(checksum(Arrays.copyOf(bytes.array(), HEADER_BYTES), body));
        AtomicFile.write(file, bytes.array());
    }

    /**
     * Reads what follows a header that it {@link #begins}.
     *
     * @throws ModelException if the file is damaged, or of a newer format
     */
    public <T> T read(byte[] header, InputStream in, String name, Decoder<T> decoder) throws IOException {
        int length = header.length < HEADER_BYTES ? -1 : ByteBuffer.wrap(header).getInt(12);
        // readNBytes grows with what it finds, so a false length allocates nothing.
        byte[] body = in.readNBytes(Math.clamp(length, 0, MAX_BODY_BYTES));
        byte[] trailer = in.readNBytes(Integer.BYTES + 1);
        if (body.length != length || trailer.length != Integer.BYTES) {
            throw damaged(name, "its length is wrong");
        }
        if (ByteBuffer.wrap(trailer).getInt() != checksum(header, body)) {
            throw damaged(name, "its checksum is wrong");
        }
        int found = ByteBuffer.wrap(header).getInt(8);
        if (found != version) {
            throw new ModelException(name + " has format version " + Integer.toUnsignedString(found)
                    + ", and this Flowtell reads up to " + version + "; upgrade Flowtell");
        }
        try {
            return decoder.decode(ByteBuffer.wrap(body));
        } catch (IllegalArgumentException e) {
            // The message may quote the file.
            throw damaged(name, String.valueOf(e.getMessage()).replaceAll("\\R", " "));
        } catch (BufferUnderflowException e) {
            throw damaged(name, "its body ends early");
        }
    }

    static int checksum(byte[] header, byte[] body) {
        CRC32C crc = new CRC32C();
        crc.update(header);
        crc.update(body);
        return (int) crc.getValue();
    }

    private ModelException damaged(String name, String how) {
        return new ModelException(name + " is damaged (" + how + "); " + remedy);
    }
}
