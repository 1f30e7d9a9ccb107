package io.flowtell.internal.inference;

/** Labelled rows, of which the nearest vote as {@link NeighbourSearch} has it. */
public final class Neighbours implements Predictor {
    private static final int MAX_VOTERS = 1000;
    private static final double NS_PER_VALUE = 0.08;
    private static final double NS_PER_STORED_ROW = 0.6;
    private static final double NS_PER_VOTER = 60;

    final int voters;
    final float[] scales;
    final float[][] positions;
    final int[] classes;

    private final int classCount;

    /**
     * Keeps the arrays, which the caller must not change afterwards.
     *
     * @param scales for each feature, what a difference of positions is multiplied by
     * @param positions by feature, then row, oldest first
     * @throws IllegalArgumentException if a number is out of range
     */
    public Neighbours(int classCount, int voters, float[] scales, float[][] positions, int[] classes) {
        this.classCount = classCount;
        this.voters = voters;
        this.scales = scales;
        this.positions = positions;
        this.classes = classes;
        boolean valid = voters > 0 && voters <= MAX_VOTERS && scales.length == positions.length;
        for (int feature = 0; valid && feature < scales.length; feature++) {
            valid = scales[feature] >= 0
                    && scales[feature] <= NeighbourSearch.MAX_SCALE
                    && positions[feature].length == classes.length
                    && arePositions(positions[feature]);
        }
        for (int row = 0; valid && row < classes.length; row++) {
            valid = classes[row] >= 0 && classes[row] < classCount;
        }
        if (!valid) {
            throw new IllegalArgumentException("a classifier's neighbours are out of range");
        }
    }

    /** Whether {@link NeighbourSearch#position} could have given each of them. */
    public static boolean arePositions(float[] values) {
        for (float value : values) {
            if (!(Math.abs(value) <= NeighbourSearch.FURTHEST)) {
                return false;
            }
        }
        return true;
    }

    /** How many rows it holds. */
    public int size() {
        return classes.length;
    }

    @Override
    public int classCount() {
        return classCount;
    }

    @Override
    public int featureCount() {
        return scales.length;
    }

    @Override
    public Scorer newScorer(int capacity) {
        return new NeighbourScorer(capacity);
    }

    @Override
    public double estimateNs(int rows) {
        return rows * (size() * (NS_PER_STORED_ROW + featureCount() * NS_PER_VALUE) + voters * NS_PER_VOTER);
    }

    @Override
    public long estimateBytes(int capacity) {
        return BallotScorer.estimateBytes(this, capacity) + (size() + 2L * voters) * Float.BYTES;
    }

    private final class NeighbourScorer extends BallotScorer {
        private final NeighbourSearch search = new NeighbourSearch(voters, size());

        NeighbourScorer(int capacity) {
            super(Neighbours.this, capacity);
        }

        @Override
        public void score(int rows) {
            for (int row = 0; row < rows; row++) {
                scoreRow(row);
            }
        }

        private void scoreRow(int row) {
            search.begin(size());
            for (int feature = 0; feature < scales.length; feature++) {
                search.measure(positions[feature], size(), features()[feature][row], scales[feature]);
            }
            search.consider(0, size());
            search.vote(classes, ballot);
            declare(row);
        }
    }
}
