package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.Wire.readCount;
import static io.flowtell.internal.inference.Wire.readFeature;
import static io.flowtell.internal.inference.Wire.readFloats;
import static io.flowtell.internal.inference.Wire.readText;
import static io.flowtell.internal.inference.Wire.readTexts;
import static io.flowtell.internal.inference.Wire.writeFeature;
import static io.flowtell.internal.inference.Wire.writeFloats;
import static io.flowtell.internal.inference.Wire.writeText;
import static io.flowtell.internal.inference.Wire.writeTexts;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The body of a model file, as docs/model-format.md lays it out. Each reader mirrors the writer above it. */
final class ModelCodec {
    private ModelCodec() {}

    static byte[] encode(Model model) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        writeTexts(out, model.labels());
        writeRules(out, model.rules());
        out.writeBoolean(model.knowsPartialFlows());
        out.writeInt(model.classifiers().size());
        PredictorCodec predictors = new PredictorCodec(model.labels().size());
        for (Classifier classifier : model.classifiers()) {
            writeClassifier(out, classifier, predictors);
        }
        ValidationCodec.write(out, model.validation());
        return bytes.toByteArray();
    }

    /**
     * @throws IllegalArgumentException if the parts make no model
     * @throws java.nio.BufferUnderflowException if the body ends early
     */
    static Model decode(ByteBuffer in) {
        List<String> labels = readTexts(in);
        FlowRules rules = readRules(in);
        boolean knowsPartialFlows = in.get() != 0;
        int count = readCount(in);
        if (count > Model.MAX_CLASSIFIERS) {
            throw new IllegalArgumentException("it has too many classifiers");
        }
        PredictorCodec predictors = new PredictorCodec(labels.size());
        List<Classifier> classifiers = new ArrayList<>();
        while (classifiers.size() < count) {
            classifiers.add(readClassifier(in, predictors));
        }
        Validation validation = ValidationCodec.read(in);
        if (in.hasRemaining()) {
            throw new IllegalArgumentException("bytes follow the model");
        }
        return new Model(labels, rules, knowsPartialFlows, classifiers, validation);
    }

    private static void writeClassifier(DataOutputStream out, Classifier classifier, PredictorCodec predictors)
            throws IOException {
        writeText(out, classifier.name());
        out.writeInt(classifier.features().size());
        for (Feature feature : classifier.features()) {
            writeFeature(out, feature);
        }
        predictors.write(out, classifier.predictor());
        out.writeDouble(classifier.f1());
        writeFloats(out, classifier.calibration().raw());
        writeFloats(out, classifier.calibration().calibrated());
        SpaceCodec.writeFamiliarity(out, classifier.familiarity());
        SpaceCodec.writeClusters(out, classifier.clusters());
    }

    private static Classifier readClassifier(ByteBuffer in, PredictorCodec predictors) {
        String name = readText(in);
        List<Feature> features = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            features.add(readFeature(in));
        }
        return new Classifier(
                name,
                features,
                predictors.read(in, features.size()),
                in.getDouble(),
                new Calibration(readFloats(in), readFloats(in)),
                SpaceCodec.readFamiliarity(in),
                SpaceCodec.readClusters(in));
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
}
