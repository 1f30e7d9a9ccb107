package io.flowtell.internal.labels;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of the TLS handshake in a QUIC packet. */
@SuppressWarnings("ArrayRecordComponent")
record CryptoFrame(long offset, byte[] bytes) {
    private static final int PADDING = 0;
    private static final int PING = 1;
    private static final int ACK = 2;
    private static final int ACK_WITH_ECN = 3;
    private static final int CRYPTO = 6;
    private static final int CONNECTION_CLOSE = 0x1C;

    /** Those among an Initial packet's frames, as far as they go; null if it has frames that no such packet may. */
    static @Nullable List<CryptoFrame> allIn(byte[] frames) {
        List<CryptoFrame> found = new ArrayList<>();
        Cursor in = new Cursor(frames, 0, frames.length);
        while (in.remaining() > 0) {
            int type = in.u8();
            switch (type) {
                case PADDING, PING -> {}
                case ACK, ACK_WITH_ECN -> {
                    skipNumbers(in, 2);
                    long ranges = Math.min(in.varint(), frames.length);
                    skipNumbers(in, 1 + 2 * ranges + (type == ACK ? 0 : 3));
                }
                case CRYPTO -> found.add(new CryptoFrame(in.varint(), in.bytes(in.varint())));
                case CONNECTION_CLOSE -> {
                    skipNumbers(in, 2);
                    in.skip(in.varint());
                }
                default -> {
                    return null;
                }
            }
        }
        return found;
    }

    private static void skipNumbers(Cursor in, long count) {
        for (long i = 0; i < count && in.remaining() > 0; i++) {
            in.varint();
        }
    }
}
