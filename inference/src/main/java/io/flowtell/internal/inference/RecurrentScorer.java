package io.flowtell.internal.inference;

/**
 * Scores batches of windows with a recurrent network. A window costs in proportion to its own length, and its result depends
 * neither on its batch nor on the kernel. It allocates only when it takes up a kernel, and belongs to one thread.
 */
public final class RecurrentScorer implements Scorer {
    /** The softmax's four numbers a row, and its length and place. */
    private static final int OTHER_COLUMNS = 6;

    private static final int ARRAY_HEADER_BYTES = 20;

    /** The most numbers that a kernel keeps for each unit of each window. */
    private static final int KERNEL_STATES = 2 * CellMatrix.BLOCKS + 1;

    private static final int SCALAR_PRODUCTS_PER_NS = 20;

    /** The widest kernel pads the units to a multiple of this. */
    private static final int UNIT_PADDING = 32;

    private final RecurrentWeights weights;
    private final float[][] features;
    private final WindowGroups groups;

    /** For each window of a group, {@code [direction][unit]}. */
    private final float[][] peaks;

    private final float[][] scores;
    private final Softmax softmax;
    private final long stepProducts;
    private CellKernel kernel;

    /** Whether the kernel is the last that this scorer will have. */
    private boolean settled;

    RecurrentScorer(RecurrentNetwork network, int capacity) {
        weights = network.weights();
        features = new float[network.featureCount()][capacity];
        groups = new WindowGroups(network, features, capacity);

        peaks = new float[CellKernel.GROUP][weights.directions().size() * weights.units()];
        scores = new float[network.classCount()][capacity];
        softmax = new Softmax(capacity);
        stepProducts = network.stepProducts();
        kernel = new ScalarCellKernel(weights);
    }

    /** A scorer that keeps to one kernel, whatever the warm-up does. */
    RecurrentScorer(RecurrentNetwork network, int capacity, CellKernel kernel) {
        this(network, capacity);
        this.kernel = kernel;
        settled = true;
    }

    /** Counts both kernels, which are alive together for a moment, and the weights that one of them keeps off-heap. */
    static long estimateBytes(RecurrentNetwork network, int capacity) {
        RecurrentWeights weights = network.weights();
        long directions = weights.directions().size();
        long width = (long) Math.ceilDiv(weights.units(), UNIT_PADDING) * UNIT_PADDING;
        long columns = (long) network.featureCount() + network.classCount() + OTHER_COLUMNS;
        long group = (long) Math.min(capacity, CellKernel.GROUP) * network.featureCount()
                + CellKernel.GROUP * (2 * KERNEL_STATES + directions) * width;
        long matrices = 2 * directions * CellMatrix.BLOCKS * width * (1 + weights.inputs() + weights.units());
        return columns * (ARRAY_HEADER_BYTES + (long) capacity * Float.BYTES) + (group + matrices) * Float.BYTES;
    }

    @Override
    public float[][] features() {
        return features;
    }

    @Override
    public void score(int rows) {
        int steps = groups.sort(rows);
        if (!settled) {
            chooseKernel(steps);
        }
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

    boolean isSettled() {
        return settled;
    }

    private void chooseKernel(int steps) {
        if (VectorWarmUp.NETWORKS.isReady()) {
            kernel = new VectorCellKernel(weights);
            settled = true;
        } else {
            VectorWarmUp.NETWORKS.onScalarWork(steps * stepProducts / SCALAR_PRODUCTS_PER_NS);
        }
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
            groups.copyStep(direction, step, going, kernel.inputs());
            kernel.step(going);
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
