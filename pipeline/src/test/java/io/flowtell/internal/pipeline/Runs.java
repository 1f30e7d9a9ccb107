package io.flowtell.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.inference.Validation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A model whose verdicts are easy to foresee, and runs of it. */
final class Runs {
    static final PipelineSettings SMALL = new PipelineSettings(0, 32 << 20, 64, 1);
    static final Model MODEL = model("sizes", "small", "large");

    private Runs() {}

    /** Gives the second label, at 0.881, if the first payload is over 100 bytes from the client; else the first, at 0.731. */
    static Model model(String name, String small, String large) {
        Tree tree = new Tree(1, List.of(new Tree.Split(0, 100, MissingRule.NAN_LEFT, 1)), new float[] {-1, 2});
        Validation validation = Validation.none("none", 2, List.of());
        List<Feature> features = new ArrayList<>(Field.SIZE.features(3));
        features.add(new Feature(Field.TCP_SYN, 0, 0));
        return new Model(
                List.of(small, large),
                FlowRules.DEFAULT,
                false,
                List.of(new Classifier(name, features, new TreeEnsemble(2, features.size(), List.of(tree)), 1)),
                validation);
    }

    static Statistics replay(
            Model model, PipelineSettings settings, Supplier<VerdictSink> sinks, List<TestPacket> packets)
            throws IOException {
        try (Pipeline pipeline = Pipeline.classifying(model, settings, sinks)) {
            pipeline.run(new MemorySource(packets));
            return pipeline.statistics();
        }
    }

    static String output(
            Model model, PipelineSettings settings, VerdictFormat format, boolean atEnd, List<TestPacket> packets)
            throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        VerdictOutput output = new VerdictOutput(new VerdictNames(model), format, atEnd, Channels.newChannel(bytes));
        output.writeHeader();
        replay(model, settings, output::newSink, packets);
        return bytes.toString(UTF_8);
    }

    static List<Thread> workerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("flowtell-worker"))
                .toList();
    }
}
