package io.flowtell.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files of a run, each made when it is first needed. */
final class Workspace {
    private final Path root;
    private final Path folder;
    private final DataSet data;
    private @Nullable Path model;

    /** @param model null to train the default model */
    Workspace(Path root, Path folder, DataSet data, @Nullable Path model) throws IOException {
        this.root = root;
        this.folder = Files.createDirectories(folder);
        this.data = data;
        this.model = model;
    }

    Program flowtell() {
        return Program.of(root.resolve("flowtell"));
    }

    Path sample() {
        return root.resolve("testdata/sample.pcap");
    }

    Path file(String name) {
        return folder.resolve(name);
    }

    /** Kept from run to run. */
    Path trace(Trace trace) throws IOException {
        Path file = file(trace.id() + data.traceSuffix() + ".pcap");
        if (!Files.exists(file)) {
            System.err.println("Generating " + file);
            TraceGenerator.generate(trace, captures(trace), TraceGenerator.DEFAULT_SEED, file);
        }
        return file;
    }

    private Path captures(Trace trace) {
        return switch (trace) {
            case MIXED, SMALL_MIXED -> data.mixed();
            case CHURN -> data.churn();
            case FLOOD, SMALL_FLOOD -> sample();
        };
    }

    /** Trained afresh in every run, since it depends on the code that is measured. */
    Path model() throws IOException, InterruptedException {
        if (model == null) {
            model = train("default");
        }
        return model;
    }

    Path train(String name, Object... options) throws IOException, InterruptedException {
        Path file = file(name + ".model");
        System.err.println("Training " + file);
        flowtell().with("train", data.training(), "-o", file).with(options).run();
        return file;
    }

    /** {@code flowtell classify} with the default model. */
    Program classify(Path capture, Object... options) throws IOException, InterruptedException {
        return flowtell().with("classify", "-m", model(), capture).with(options);
    }
}
