package io.flowtell.internal.labels;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The versions of QUIC whose Initial packets can be opened, grouped by how (RFC 9001 section 5.2, RFC 9369 section 3). */
enum QuicVersion {
    V1("38762cf7f55934b34d179ae6a4c80cadccbb7f0a", false),
    V2("0dede3def700a6db819381be6e269dcbf9bd2ed9", true),
    V2_DRAFT("a707c203a59b47184a1d62ca570406ea7ae3e5d3", true),
    DRAFT_29("afbfec289993d24c9e9786f19c6111e04390a899", false),
    DRAFT_23("c3eef712c72ebb5a11a7d2432bb46365bef9f502", false),
    DRAFT_22("7fbcdb0e7c66bbe9193a96cd21519ebd7a02644a", false);

    private final String salt;
    private final boolean second;

    QuicVersion(String salt, boolean second) {
        this.salt = salt;
        this.second = second;
    }

    /** The numbers that begin with FACEB are those of Meta's mvfst. */
    static @Nullable QuicVersion of(int number) {
        return switch (number) {
            case 1, 0xFF000021, 0xFF000022 -> V1;
            case 0x6B3343CF -> V2;
            case 0x709A50C4 -> V2_DRAFT;
            case 0xFF00001D, 0xFF00001E, 0xFF00001F, 0xFF000020 -> DRAFT_29;
            case 0xFF000017, 0xFF000018, 0xFF000019, 0xFF00001A, 0xFF00001B, 0xFF00001C, 0xFACEB002, 0xFACEB00E ->
                DRAFT_23;
            case 0xFF000016, 0xFACEB001 -> DRAFT_22;
            // These numbers only provoke version negotiation. Clients that send them have used the keys of draft 29.
            default -> (number & 0x0F0F0F0F) == 0x0A0A0A0A ? DRAFT_29 : null;
        };
    }

    byte[] salt() {
        return HexFormat.of().parseHex(salt);
    }

    String labelPrefix() {
        return second ? "quicv2 " : "quic ";
    }

    /** Of a long header's first byte. */
    boolean isInitial(int first) {
        return (first >> 4 & 3) == (second ? 1 : 0);
    }

    boolean isRetry(int first) {
        return (first >> 4 & 3) == (second ? 0 : 3);
    }
}
