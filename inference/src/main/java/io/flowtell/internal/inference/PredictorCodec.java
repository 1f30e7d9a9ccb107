package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.Wire.readCount;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Writes or reads the predictors of one model file, in order. Each reader mirrors the writer above it. */
final class PredictorCodec {
    private static final int OWN_TREES = 0;
    private static final int SHARED_TREES = 1;
    private static final int MIXTURES = 2;
    private static final int VOTING_TREES = 3;
    private static final int FOREST = 4;
    private static final int NEIGHBOURS = 5;
    private static final int NETWORK = 6;

    private final int classCount;

    /** The lists of trees that the file has spelt out so far. */
    private final List<List<Tree>> treeLists = new ArrayList<>();

    PredictorCodec(int classCount) {
        this.classCount = classCount;
    }

    void write(DataOutputStream out, Predictor predictor) throws IOException {
        switch (predictor) {
            case TreeEnsemble ensemble -> writeTrees(out, ensemble.trees(), ensemble.votes());
            case GaussianMixtures mixtures -> writeMixtures(out, mixtures);
            case Forest forest -> writeForest(out, forest);
            case Neighbours neighbours -> writeNeighbours(out, neighbours);
            case RecurrentNetwork network -> writeNetwork(out, network);
        }
    }

    Predictor read(ByteBuffer in, int featureCount) {
        return switch (in.getInt()) {
            case OWN_TREES -> new TreeEnsemble(classCount, featureCount, readOwnTrees(in, false));
            case VOTING_TREES -> new TreeEnsemble(classCount, featureCount, readOwnTrees(in, true));
            case SHARED_TREES -> new TreeEnsemble(classCount, featureCount, readSharedTrees(in));
            case MIXTURES -> readMixtures(in, featureCount);
            case FOREST -> readForest(in, featureCount);
            case NEIGHBOURS -> readNeighbours(in, featureCount);
            case NETWORK -> readNetwork(in, featureCount);
            default -> throw new IllegalArgumentException("a classifier is of an unknown kind");
        };
    }

    /** Trees that are the very objects with which an earlier list begins are not written again. */
    private void writeTrees(DataOutputStream out, List<Tree> trees, boolean voting) throws IOException {
        for (int list = 0; list < treeLists.size(); list++) {
            List<Tree> earlier = treeLists.get(list);
            if (earlier.size() >= trees.size()
                    && earlier.subList(0, trees.size()).equals(trees)) {
                out.writeInt(SHARED_TREES);
                out.writeInt(list);
                out.writeInt(trees.size());
                return;
            }
        }
        treeLists.add(trees);
        out.writeInt(voting ? VOTING_TREES : OWN_TREES);
        out.writeInt(trees.size());
        for (Tree tree : trees) {
            writeTree(out, tree);
        }
    }

    private List<Tree> readOwnTrees(ByteBuffer in, boolean voting) {
        List<Tree> trees = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            trees.add(readTree(in, voting));
        }
        treeLists.add(trees);
        return trees;
    }

    private List<Tree> readSharedTrees(ByteBuffer in) {
        int list = in.getInt();
        int count = in.getInt();
        if (list < 0
                || list >= treeLists.size()
                || count < 0
                || count > treeLists.get(list).size()) {
            throw new IllegalArgumentException("a classifier shares trees that the file lacks");
        }
        return treeLists.get(list).subList(0, count);
    }

    private static void writeTree(DataOutputStream out, Tree tree) throws IOException {
        if (!tree.votes()) {
            out.writeInt(tree.classIndex());
        }
        writeSplits(out, tree);
        for (float value : tree.leafValues()) {
            out.writeFloat(value);
        }
        for (int leaf = 0; tree.votes() && leaf < tree.leafCount(); leaf++) {
            out.writeInt(tree.leafClass(leaf));
        }
    }

    private static Tree readTree(ByteBuffer in, boolean voting) {
        int classIndex = voting ? Tree.BY_LEAF : in.getInt();
        int[] words = readSplits(in);
        float[] leafValues = new float[words.length / Tree.SPLIT_WORDS + 1];
        in.asFloatBuffer().get(leafValues);
        in.position(in.position() + leafValues.length * Float.BYTES);
        return new Tree(classIndex, words, leafValues, readInts(in, voting ? leafValues.length : 0));
    }

    private static void writeSplits(DataOutputStream out, Tree tree) throws IOException {
        out.writeInt(tree.leafCount() - 1);
        for (Tree.Split split : tree.splits()) {
            out.writeInt(split.feature());
            out.writeFloat(split.threshold());
            out.writeInt(split.missing().ordinal());
            out.writeInt(split.leftLeaves());
        }
    }

    private static int[] readSplits(ByteBuffer in) {
        return readInts(in, (long) readCount(in) * Tree.SPLIT_WORDS);
    }

    private static void writeForest(DataOutputStream out, Forest forest) throws IOException {
        out.writeInt(FOREST);
        out.writeInt(forest.trees().size());
        for (SharingTree tree : forest.trees()) {
            writeSplits(out, tree.shape);
            writeInts(out, tree.ends);
            writeInts(out, tree.classes);
            Wire.writeFloats(out, tree.votes);
        }
    }

    private Forest readForest(ByteBuffer in, int featureCount) {
        List<SharingTree> trees = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            trees.add(new SharingTree(
                    readSplits(in), readInts(in, readCount(in)), readInts(in, readCount(in)), Wire.readFloats(in)));
        }
        return new Forest(classCount, featureCount, trees);
    }

    private static void writeNeighbours(DataOutputStream out, Neighbours neighbours) throws IOException {
        out.writeInt(NEIGHBOURS);
        out.writeInt(neighbours.voters);
        Wire.writeFloats(out, neighbours.scales);
        for (float[] column : neighbours.positions) {
            Wire.writeFloats(out, column);
        }
        writeInts(out, neighbours.classes);
    }

    private Neighbours readNeighbours(ByteBuffer in, int featureCount) {
        int voters = in.getInt();
        float[] scales = Wire.readFloats(in);
        float[][] positions = new float[featureCount][];
        for (int feature = 0; feature < featureCount; feature++) {
            positions[feature] = Wire.readFloats(in);
        }
        return new Neighbours(classCount, voters, scales, positions, readInts(in, readCount(in)));
    }

    private static void writeNetwork(DataOutputStream out, RecurrentNetwork network) throws IOException {
        RecurrentWeights weights = network.weights();
        out.writeInt(NETWORK);
        out.writeInt(weights.cell().ordinal());
        out.writeInt(weights.units());
        out.writeInt(network.steps());
        out.writeInt(weights.inputs());
        for (Scaling scaling : network.scalings()) {
            out.writeBoolean(scaling.logarithmic());
            out.writeFloat(scaling.mean());
            out.writeFloat(scaling.deviation());
        }
        out.writeInt(weights.directions().size());
        for (RecurrentWeights.Direction direction : weights.directions()) {
            Wire.writeFloats(out, direction.input());
            Wire.writeFloats(out, direction.hidden());
            Wire.writeFloats(out, direction.inputBias());
            Wire.writeFloats(out, direction.hiddenBias());
        }
        Wire.writeFloats(out, weights.dense());
        Wire.writeFloats(out, weights.denseBias());
    }

    private RecurrentNetwork readNetwork(ByteBuffer in, int featureCount) {
        int cell = in.getInt();
        int units = in.getInt();
        int steps = in.getInt();
        int inputs = readCount(in);
        RecurrentWeights.Cell[] cells = RecurrentWeights.Cell.values();
        if (cell < 0 || cell >= cells.length || (long) steps * inputs != featureCount) {
            throw new IllegalArgumentException("a network has an unknown cell, or other features");
        }
        List<Scaling> scalings = new ArrayList<>();
        while (scalings.size() < inputs) {
            scalings.add(new Scaling(in.get() != 0, in.getFloat(), in.getFloat()));
        }
        int directionCount = in.getInt();
        List<RecurrentWeights.Direction> directions = new ArrayList<>();
        while (directions.size() < Math.min(directionCount, RecurrentWeights.MAX_DIRECTIONS)) {
            directions.add(new RecurrentWeights.Direction(
                    Wire.readFloats(in), Wire.readFloats(in), Wire.readFloats(in), Wire.readFloats(in)));
        }
        RecurrentWeights weights =
                new RecurrentWeights(cells[cell], inputs, units, directions, Wire.readFloats(in), Wire.readFloats(in));
        if (directions.size() != directionCount || weights.classes() != classCount) {
            throw new IllegalArgumentException("a network has too many directions, or other classes");
        }
        return new RecurrentNetwork(weights, scalings, steps);
    }

    private static void writeInts(DataOutputStream out, int[] values) throws IOException {
        out.writeInt(values.length);
        for (int value : values) {
            out.writeInt(value);
        }
    }

    /** In bulk, since this runs before the JIT compiler has started. */
    private static int[] readInts(ByteBuffer in, long count) {
        if (count > in.remaining() / Integer.BYTES) {
            throw new BufferUnderflowException();
        }
        int[] values = new int[(int) count];
        in.asIntBuffer().get(values);
        in.position(in.position() + values.length * Integer.BYTES);
        return values;
    }

    private static void writeMixtures(DataOutputStream out, GaussianMixtures mixtures) throws IOException {
        out.writeInt(MIXTURES);
        for (GaussianMixtures.Axis axis : mixtures.axes()) {
            out.writeFloat(axis.absentValue());
            out.writeBoolean(axis.logarithmic());
        }
        for (List<GaussianMixtures.Component> mixture : mixtures.byClass()) {
            out.writeInt(mixture.size());
            for (GaussianMixtures.Component component : mixture) {
                out.writeFloat(component.weight());
                for (GaussianMixtures.Bell bell : component.bells()) {
                    out.writeFloat(bell.presence());
                    out.writeFloat(bell.mean());
                    out.writeFloat(bell.variance());
                }
            }
        }
    }

    private GaussianMixtures readMixtures(ByteBuffer in, int featureCount) {
        List<GaussianMixtures.Axis> axes = new ArrayList<>();
        while (axes.size() < featureCount) {
            axes.add(new GaussianMixtures.Axis(in.getFloat(), in.get() != 0));
        }
        List<List<GaussianMixtures.Component>> byClass = new ArrayList<>();
        while (byClass.size() < classCount) {
            List<GaussianMixtures.Component> mixture = new ArrayList<>();
            for (int left = readCount(in); left > 0; left--) {
                float weight = in.getFloat();
                List<GaussianMixtures.Bell> bells = new ArrayList<>();
                while (bells.size() < featureCount) {
                    bells.add(new GaussianMixtures.Bell(in.getFloat(), in.getFloat(), in.getFloat()));
                }
                mixture.add(new GaussianMixtures.Component(weight, bells));
            }
            byClass.add(mixture);
        }
        return new GaussianMixtures(axes, byClass);
    }
}
