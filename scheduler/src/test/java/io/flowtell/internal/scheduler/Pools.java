package io.flowtell.internal.scheduler;

import java.util.ArrayList;
import java.util.List;

/** Profiles with round numbers. */
final class Pools {
    static final long MEGABYTE = 1 << 20;
    static final long AMPLE = 1L << 50;

    /** At full batches one worker takes about 50,000, 200,000 and 1,000,000 flows a second. */
    static final Profile LADDER = ladder();

    private Pools() {}

    private static Profile ladder() {
        List<Combination> combinations = new ArrayList<>();
        String[] names = {"heavy", "middle", "light"};
        double[] flowNs = {20_000, 5000, 1000};
        for (int i = 0; i < names.length; i++) {
            for (int size : Profile.BATCH_SIZES) {
                // A batch costs as much as its flows and eight more.
                combinations.add(new Combination(
                        i,
                        names[i],
                        0.9 - 0.1 * i,
                        size,
                        flowNs[i] * (size + 8) * 256 / 264,
                        (3 - i) * (MEGABYTE + size * 4096L)));
            }
        }
        return new Profile(combinations);
    }
}
