package io.flowtell.inference;

import static io.flowtell.inference.Wire.readCount;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Writes or reads the predictors of one model file, in order. Each reader mirrors the writer above it. */
final class PredictorCodec {
    private static final int OWN_TREES = 0;
    private static final int SHARED_TREES = 1;
    private static final int MIXTURES = 2;

    private static final MissingRule[] MISSING_RULES = MissingRule.values();

    private final int classCount;

    /** The lists of trees that the file has spelt out so far. */
    private final List<List<Tree>> treeLists = new ArrayList<>();

    PredictorCodec(int classCount) {
        this.classCount = classCount;
    }

    void write(DataOutputStream out, Predictor predictor) throws IOException {
        switch (predictor) {
            case TreeEnsemble ensemble -> writeTrees(out, ensemble.trees());
            case GaussianMixtures mixtures -> writeMixtures(out, mixtures);
        }
    }

    Predictor read(ByteBuffer in, int featureCount) {
        return switch (in.getInt()) {
            case OWN_TREES -> new TreeEnsemble(classCount, featureCount, readOwnTrees(in));
            case SHARED_TREES -> new TreeEnsemble(classCount, featureCount, readSharedTrees(in));
            case MIXTURES -> readMixtures(in, featureCount);
            default -> throw new IllegalArgumentException("a classifier is of an unknown kind");
        };
    }

    /** Trees that are the very objects with which an earlier list begins are not written again. */
    private void writeTrees(DataOutputStream out, List<Tree> trees) throws IOException {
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
        out.writeInt(OWN_TREES);
        out.writeInt(trees.size());
        for (Tree tree : trees) {
            writeTree(out, tree);
        }
    }

    private List<Tree> readOwnTrees(ByteBuffer in) {
        List<Tree> trees = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            trees.add(readTree(in));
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
        out.writeInt(tree.classIndex());
        out.writeInt(tree.splits().size());
        for (Tree.Split split : tree.splits()) {
            out.writeInt(split.feature());
            out.writeFloat(split.threshold());
            out.writeInt(split.missing().ordinal());
            out.writeInt(split.leftLeaves());
        }
        for (float value : tree.leafValues()) {
            out.writeFloat(value);
        }
    }

    private static Tree readTree(ByteBuffer in) {
        int classIndex = in.getInt();
        int splitCount = readCount(in);
        // Read in bulk, since this runs before the JIT compiler has started.
        int[] words = new int[Math.min(splitCount, in.remaining() / 16 + 1) * 4];
        in.asIntBuffer().get(words);
        in.position(in.position() + words.length * Integer.BYTES);
        List<Tree.Split> splits = new ArrayList<>(splitCount);
        for (int i = 0; i < words.length; i += 4) {
            if (words[i + 2] < 0 || words[i + 2] >= MISSING_RULES.length) {
                throw new IllegalArgumentException("a split has an unknown rule for missing values");
            }
            splits.add(new Tree.Split(
                    words[i], Float.intBitsToFloat(words[i + 1]), MISSING_RULES[words[i + 2]], words[i + 3]));
        }
        float[] leafValues = new float[splitCount + 1];
        in.asFloatBuffer().get(leafValues);
        in.position(in.position() + leafValues.length * Float.BYTES);
        return new Tree(classIndex, splits, leafValues);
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
