package io.flowtell.inference;

/**
 * Scores batches of windows with a recurrent network. A window costs in proportion to its own length, and its result depends
 * neither on its batch nor on the kernel. It allocates only when it takes up a kernel, and belongs to one thread.
 */
public final class RecurrentScorer implements Scorer {
    /** The softmax's four numbers a row, and its length and place. */
    private static final int OTHER_COLUMNS = 6;

    private static final int ARRAY_HEADER_BYTES = 20;

    /** A kernel's sums, outputs, cells and peaks, for each unit of each window. */
    private static final int KERNEL_STATES = CellMatrix.BLOCKS + 3;

    private final RecurrentWeights weights;
    private final float[][] features;
    private final WindowGroups groups;
    private final float[] stepInputs;

    /** For each window of a group, {@code [direction][unit]}. */
    private final float[][] peaks;

    private final float[][] scores;
    private final Softmax softmax;
    private CellKernel kernel;

    RecurrentScorer(RecurrentNetwork network, int capacity) {
        weights = network.weights();
        features = new float[network.featureCount()][capacity];
        groups = new WindowGroups(network, features, capacity);
        stepInputs = new float[CellKernel.GROUP * weights.inputs()];
        peaks = new float[CellKernel.GROUP][weights.directions().size() * weights.units()];
        scores = new float[network.classCount()][capacity];
        softmax = new Softmax(capacity);
        kernel = new ScalarCellKernel(weights);
    }

    static long estimateBytes(RecurrentNetwork network, int capacity) {
        RecurrentWeights weights = network.weights();
        long directions = weights.directions().size();
        long columns = (long) network.featureCount() + network.classCount() + OTHER_COLUMNS;
        long group = (long) Math.min(capacity, CellKernel.GROUP) * network.featureCount()
                + CellKernel.GROUP * (KERNEL_STATES + directions) * weights.units();
        long matrices = directions
                * weights.units()
                * (CellMatrix.BLOCKS * (weights.inputs() + 1L) + (long) weights.cell().gates * weights.units());
        return columns * (ARRAY_HEADER_BYTES + (long) capacity * Float.BYTES) + (group + matrices) * Float.BYTES;
    }

    @Override
    public float[][] features() {
        return features;
    }

    @Override
    public void score(int rows) {
        groups.sort(rows);
        for (int place = 0; place < rows; place += CellKernel.GROUP) {
            scoreGroup(place, Math.min(CellKernel.GROUP, rows - place));
        }
        softmax.apply(scores, rows);
    }

    @Override
    public int bestClass(int row) {
        return softmax.bestClass(row);
    }

    @Override
    public float confidence(int row) {
        return softmax.confidence(row);
    }

    public float probability(int row, int classIndex) {
        return confidence(row) * (float) Math.exp(scores[classIndex][row] - scores[bestClass(row)][row]);
    }

    private void scoreGroup(int firstPlace, int count) {
        groups.load(firstPlace, count);
        for (int direction = 0; direction < weights.directions().size(); direction++) {
            run(direction, count);
        }
        for (int member = 0; member < count; member++) {
            for (int classIndex = 0; classIndex < scores.length; classIndex++) {
                scores[classIndex][groups.row(firstPlace + member)] = classScore(classIndex, peaks[member]);
            }
        }
    }

    private void run(int direction, int count) {
        kernel.begin(direction, count);
        int going = count;
        for (int step = 0; step < groups.length(0); step++) {
            while (groups.length(going - 1) <= step) {
                going--;
            }
            groups.copyStep(direction, step, going, stepInputs);
            kernel.step(stepInputs, going);
        }
        for (int member = 0; member < count; member++) {
            kernel.copyPeaks(member, peaks[member], direction * weights.units());
        }
    }

    private float classScore(int classIndex, float[] pooled) {
        float[] dense = weights.dense();
        float sum = weights.denseBias()[classIndex];
        for (int i = 0; i < pooled.length; i++) {
            sum += dense[classIndex * pooled.length + i] * pooled[i];
        }
        return sum;
    }
}
