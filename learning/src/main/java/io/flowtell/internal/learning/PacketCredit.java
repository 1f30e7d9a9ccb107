package io.flowtell.internal.learning;

/**
 * How many packets a replay's learner may still be given. Every packet that is read earns a part of one. This stands in for
 * falling behind, so that the sample does not depend on the machine. It runs out and comes back in long spells, which keeps a DNS
 * answer and its flows together. Only the capture thread changes it.
 */
final class PacketCredit {
    /** So many packets must be read for each that is learnt from. */
    private static final int PRICE = 64;

    /** Smaller captures are learnt whole. */
    static final long FULL = 150_000L * PRICE;

    private static final long SPELL = FULL / 10;

    /** While it is negative, no flow is taken. */
    private long balance;

    PacketCredit(long balance) {
        this.balance = balance;
    }

    long balance() {
        return balance;
    }

    boolean isLeft() {
        return balance >= 0;
    }

    void earn() {
        balance = balance == -1 ? SPELL : Math.min(FULL, balance + 1);
    }

    void spend() {
        balance -= balance >= 0 && balance < PRICE ? SPELL + PRICE : PRICE;
    }
}
