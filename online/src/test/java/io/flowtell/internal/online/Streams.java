package io.flowtell.internal.online;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Random;
import java.util.function.IntUnaryOperator;

/** Invented streams of rows, and what tests do with them. */
final class Streams {
    static final int FEATURES = 5;

    private static final float[] ODD = {
        Float.NaN,
        Float.POSITIVE_INFINITY,
        Float.NEGATIVE_INFINITY,
        Float.MAX_VALUE,
        -Float.MAX_VALUE,
        Float.MIN_VALUE,
        -0f,
        0
    };

    private final Random random;
    final float[] row = new float[FEATURES];

    Streams(long seed) {
        random = new Random(seed);
    }

    static OnlineLearner learner(OnlineMethod method) {
        return settings(method).create(FEATURES);
    }

    static LearnerSettings settings(OnlineMethod method) {
        return new LearnerSettings(method, 4, 7);
    }

    static byte[] stateOf(OnlineLearner learner) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        learner.write(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    /** Makes a row whose first two values show which of so many kinds it is of, and returns the kind. */
    int next(int kinds) {
        int kind = random.nextInt(kinds);
        row[0] = kind * 100 + random.nextInt(3);
        row[1] = -kind + random.nextFloat() / 2;
        row[2] = random.nextFloat();
        row[3] = 6;
        row[4] = random.nextInt(1500);
        return kind;
    }

    /** The share of rows predicted right, while their kinds are labelled so. */
    double teach(OnlineLearner learner, int rows, int kinds, IntUnaryOperator labelOfKind) {
        int right = 0;
        for (int left = rows; left > 0; left--) {
            int label = labelOfKind.applyAsInt(next(kinds));
            right += learner.testThenTrain(row, label) == label ? 1 : 0;
        }
        return right / (double) rows;
    }

    /** Makes a row of a stream with odd values, noise, bursts and a drift every 1,500 rows, and returns its label. */
    int nextUnruly(int step, int labels) {
        int kind = next(Math.min(labels, 8));
        if (random.nextInt(5) == 0) {
            row[random.nextInt(FEATURES)] = ODD[random.nextInt(ODD.length)];
        }
        if (step % 700 > 600) {
            return step / 20 % labels;
        }
        return random.nextInt(10) == 0 ? random.nextInt(labels) : (kind + step / 1500) % labels;
    }

    /** With now and then a label forgotten. */
    void teachUnruly(OnlineLearner learner, int from, int to, int labels) {
        for (int step = from; step < to; step++) {
            learner.testThenTrain(row, nextUnruly(step, labels));
            if (step % 2300 == 2299) {
                learner.forget(step % labels);
            }
        }
    }
}
