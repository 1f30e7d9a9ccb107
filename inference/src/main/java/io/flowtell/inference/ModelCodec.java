package io.flowtell.inference;

import io.flowtell.capture.DecodeRules;
import io.flowtell.encoder.Feature;
import io.flowtell.encoder.Field;
import io.flowtell.encoder.FlowRules;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The body of a model file, as docs/model-format.md lays it out. Each reader mirrors the writer above it. */
final class ModelCodec {
    private static final MissingRule[] MISSING_RULES = MissingRule.values();

    private ModelCodec() {}

    static byte[] encode(Model model) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        writeText(out, model.best().name());
        writeTexts(out, model.labels());
        out.writeInt(model.best().features().size());
        for (Feature feature : model.best().features()) {
            writeText(out, feature.field().id());
            out.writeInt(feature.packet());
            out.writeInt(feature.bit());
        }
        writeRules(out, model.rules());
        out.writeBoolean(model.knowsPartialFlows());
        List<Tree> trees = ((TreeEnsemble) model.best().predictor()).trees();
        out.writeInt(trees.size());
        for (Tree tree : trees) {
            writeTree(out, tree);
        }
        writeValidation(out, model.validation());
        return bytes.toByteArray();
    }

    /**
     * @throws IllegalArgumentException if the parts make no model
     * @throws java.nio.BufferUnderflowException if the body ends early
     */
    static Model decode(ByteBuffer in) {
        String name = readText(in);
        List<String> labels = readTexts(in);
        List<Feature> features = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            features.add(new Feature(Field.named(readText(in)), in.getInt(), in.getInt()));
        }
        FlowRules rules = readRules(in);
        boolean knowsPartialFlows = in.get() != 0;
        List<Tree> trees = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            trees.add(readTree(in));
        }
        Validation validation = readValidation(in);
        if (in.hasRemaining()) {
            throw new IllegalArgumentException("bytes follow the model");
        }
        TreeEnsemble ensemble = new TreeEnsemble(labels.size(), features.size(), trees);
        double f1 = validation.candidates().stream()
                .filter(candidate -> candidate.name().equals(name))
                .mapToDouble(Validation.Candidate::weightedF1)
                .findFirst()
                .orElse(0);
        return new Model(
                labels, rules, knowsPartialFlows, List.of(new Classifier(name, features, ensemble, f1)), validation);
    }

    private static void writeRules(DataOutputStream out, FlowRules rules) throws IOException {
        out.writeLong(rules.tcpIdle().toNanos());
        out.writeLong(rules.otherIdle().toNanos());
        out.writeLong(rules.activeTimeout().toNanos());
        out.writeLong(rules.decisionDeadline().toNanos());
        out.writeInt(rules.decisionPackets());
        out.writeBoolean(rules.decoding().keepTunnels());
        out.writeBoolean(rules.decoding().separateSegments());
    }

    private static FlowRules readRules(ByteBuffer in) {
        return new FlowRules(
                Duration.ofNanos(in.getLong()),
                Duration.ofNanos(in.getLong()),
                Duration.ofNanos(in.getLong()),
                Duration.ofNanos(in.getLong()),
                in.getInt(),
                new DecodeRules(in.get() != 0, in.get() != 0));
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

    private static void writeValidation(DataOutputStream out, Validation validation) throws IOException {
        writeText(out, validation.method());
        out.writeInt(validation.candidates().size());
        for (Validation.Candidate candidate : validation.candidates()) {
            writeText(out, candidate.name());
            out.writeDouble(candidate.accuracy());
            out.writeDouble(candidate.weightedF1());
            out.writeDouble(candidate.macroF1());
        }
        out.writeInt(validation.classes().size());
        for (Validation.ClassScore score : validation.classes()) {
            out.writeLong(score.flows());
            out.writeInt(score.captures());
            out.writeDouble(score.f1());
        }
        writeTexts(out, validation.notes());
    }

    private static Validation readValidation(ByteBuffer in) {
        String method = readText(in);
        List<Validation.Candidate> candidates = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            candidates.add(new Validation.Candidate(readText(in), in.getDouble(), in.getDouble(), in.getDouble()));
        }
        List<Validation.ClassScore> classes = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            classes.add(new Validation.ClassScore(in.getLong(), in.getInt(), in.getDouble()));
        }
        return new Validation(method, candidates, classes, readTexts(in));
    }

    private static void writeTexts(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeText(out, text);
        }
    }

    private static List<String> readTexts(ByteBuffer in) {
        List<String> texts = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            texts.add(readText(in));
        }
        return texts;
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
    }

    private static String readText(ByteBuffer in) {
        byte[] utf8 = new byte[readCount(in)];
        in.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }

    /** Every counted thing takes at least a byte, so no count can size more than the file holds. */
    private static int readCount(ByteBuffer in) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining()) {
            throw new IllegalArgumentException("a count exceeds the file");
        }
        return count;
    }
}
