package io.flowtell.benchmarks;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/**
 * Runs each measurement of the scheduler in a JVM of its own, set up as the launcher sets up {@code classify}. So none
 * inherits another's compiled code or resident memory.
 */
final class SchedulerRuns {
    private static final List<String> JVM_FLAGS = List.of(
            "-XX:+UseSerialGC",
            "-Xmn16m",
            "-Xms48m",
            "-XX:-UsePerfData",
            "-XX:-UseOnStackReplacement",
            "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
            "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "-Djava.awt.headless=true",
            "-Dstdout.encoding=UTF-8");

    private final StringBuilder markdown = new StringBuilder();
    private final Path root;
    private final Path folder;
    private final Path plots;
    private final boolean quick;

    SchedulerRuns(Path root, Path folder, Path plots, boolean quick) {
        this.root = root;
        this.folder = folder;
        this.plots = plots;
        this.quick = quick;
    }

    /** The other JVM's side of {@link #run}. It prints Markdown. */
    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        Path root = Path.of(args[1]);
        DataSet data = DataSet.find(root);
        Workspace workspace = new Workspace(root, Path.of(args[2]), data, Path.of(args[3]));
        Model model = ModelFile.read(workspace.model());
        SchedulerRig rig = new SchedulerRig(
                workspace,
                data,
                model,
                RecordedFlows.read(data.test(), model),
                Path.of(args[4]),
                Boolean.parseBoolean(args[5]));
        System.out.print(
                switch (Part.valueOf(args[0])) {
                    case RAMP -> new RampMeasurement(rig).markdown();
                    case PAPER -> new PaperMeasurement(rig).markdown();
                    case LATENCY -> new LatencyMeasurement(rig).markdown() + new IdleMeasurement(rig).markdown();
                    case MEMORY -> new MemoryMeasurement(rig).markdown();
                    default -> throw new IllegalArgumentException(args[0] + " is no part of the scheduler's");
                });
    }

    void run(Part part, Path model) throws IOException, InterruptedException {
        Program java = Program.of(Path.of(System.getProperty("java.home"), "bin", "java"))
                .with(JVM_FLAGS.toArray())
                .with("-XX:CompileCommandFile=" + root.resolve("scripts/jit-hints"))
                .with("-D" + Program.ADDED_TUNABLES_PROPERTY + "=" + Program.ADDED_TUNABLES)
                .with("-cp", System.getProperty("java.class.path"), SchedulerRuns.class.getName())
                .with(part, root, folder, fitted(model), plots, quick);
        Process process = new ProcessBuilder(java.words())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String tables = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("the part " + part.name().toLowerCase(Locale.ROOT) + " failed; see above");
        }
        markdown.append(tables);
    }

    private Path fitted(Path modelFile) throws IOException {
        Model model = ModelFile.read(modelFile);
        if (!RecordedFlows.areTooShortFor(model)) {
            return modelFile;
        }
        Path file = folder.resolve("sooner.model");
        ModelFile.write(RecordedFlows.decidingByLastPacket(model), file);
        if (markdown.isEmpty()) {
            markdown.append(
                    "\nThe model reads more packets than the replayed flows have, so here it decides by their last.\n");
        }
        return file;
    }

    String markdown() {
        return (quick && !markdown.isEmpty() ? "\nA quick run of the scheduler's parts, too short to quote.\n" : "")
                + markdown;
    }
}
