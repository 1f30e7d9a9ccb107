package io.flowtell.internal.online;

import java.nio.ByteBuffer;

/** Reads a learner's state, and refuses numbers that no learner could have written. */
final class Checked {
    private Checked() {}

    static int readInt(ByteBuffer in, int least, int most) {
        int value = in.getInt();
        require(value >= least && value <= most);
        return value;
    }

    /** A count that never runs out. */
    static long readTally(ByteBuffer in) {
        long value = in.getLong();
        require(value >= 0 && value < Long.MAX_VALUE / 2);
        return value;
    }

    static int readLabel(ByteBuffer in) {
        return readInt(in, 0, OnlineLearner.MAX_LABELS - 1);
    }

    static boolean readFlag(ByteBuffer in) {
        byte value = in.get();
        require(value == 0 || value == 1);
        return value == 1;
    }

    static void require(boolean sound) {
        if (!sound) {
            throw new IllegalArgumentException("the learner's state is damaged, or was saved with other settings");
        }
    }
}
