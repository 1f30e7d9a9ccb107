package io.flowtell.internal.inline;

/**
 * The bits of a connection's mark that are Flowtell's. They are all 0 until the flow has its verdict. The highest is set
 * only for flows that were judged droppable, so no collision among the others can ever drop a flow.
 */
public record MarkMask(int bits) {
    public static final MarkMask DEFAULT = new MarkMask(0xFFFF_0000);

    private static final int MIN_BITS = 8;

    /** The slots below are taken: no verdict yet, and {@link #seen}. */
    private static final int FIRST_SLOT = 2;

    public MarkMask {
        if (Integer.bitCount(bits) < MIN_BITS) {
            throw new IllegalArgumentException("the mask needs at least " + MIN_BITS + " bits, such as 0xff000000");
        }
    }

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    public static MarkMask parse(String text) {
        try {
            return new MarkMask(Action.number(text));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is no 32-bit mask, such as 0xff000000", e);
        }
    }

    /** As iptables writes a value within a mask. */
    static String match(int value, int mask) {
        return "0x%x/0x%x".formatted(value, mask);
    }

    /** The mark of a flow that has its verdict, and to which nothing is done. */
    int seen() {
        return Integer.lowestOneBit(bits);
    }

    /** How many different marks {@link #mark} gives, with or without the drop bit. */
    int slots() {
        return (int) (1L << (Integer.bitCount(bits) - 1)) - FIRST_SLOT;
    }

    int mark(int slot, boolean drop) {
        return Integer.expand(FIRST_SLOT + slot, bits) | (drop ? Integer.highestOneBit(bits) : 0);
    }
}
