package io.flowtell.internal.online;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Random numbers by SplitMix64, whose whole state is one long. */
final class Dice {
    private static final int QUANTILES = 4096;

    private long state;

    Dice(long seed) {
        state = seed;
    }

    /** Evenly spaced quantiles of a Poisson distribution, for {@link #draw}. */
    static byte[] poisson(double mean) {
        byte[] quantiles = new byte[QUANTILES];
        double mass = StrictMath.exp(-mean);
        double covered = mass;
        byte value = 0;
        for (int at = 0; at < quantiles.length; at++) {
            while (covered < (at + 0.5) / quantiles.length) {
                value++;
                mass *= mean / value;
                covered += mass;
            }
            quantiles[at] = value;
        }
        return quantiles;
    }

    int draw(byte[] quantiles) {
        return quantiles[below(quantiles.length)];
    }

    int below(int bound) {
        return (int) (((next() >>> Integer.SIZE) * bound) >>> Integer.SIZE);
    }

    void write(DataOutputStream out) throws IOException {
        out.writeLong(state);
    }

    void read(ByteBuffer in) {
        state = in.getLong();
    }

    private long next() {
        state += 0x9e3779b97f4a7c15L;
        long bits = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}
