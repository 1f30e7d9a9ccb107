package io.flowtell;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A trained model. It is immutable, and any number of pipelines and threads may share it. */
public final class TrafficModel {
    final Model model;

    TrafficModel(Model model) {
        this.model = model;
    }

    /**
     * Reads a file that {@code flowtell train} wrote.
     *
     * @throws IOException if it cannot be read, is no model, or is damaged
     * @throws IllegalStateException if the JVM lacks a flag, which the message names
     */
    public static TrafficModel load(Path file) throws IOException {
        JvmFlags.requireOffHeapAccess();
        return new TrafficModel(ModelFile.read(file));
    }

    /**
     * Returns the model that ships with Flowtell. It names protocols, not applications.
     *
     * @throws IllegalStateException if the JVM lacks a flag, which the message names
     */
    public static TrafficModel starter() throws IOException {
        JvmFlags.requireOffHeapAccess();
        return new TrafficModel(ModelFile.starter());
    }

    /** Returns every label that a verdict can have, {@link Verdict#UNKNOWN} included. */
    public List<String> labels() {
        return model.verdictLabels();
    }
}
