package io.flowtell.cli;

import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.UnknownCapture;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Saving the first packets of unknown flows. For a replay it owns the file, from {@link #classifying} to {@link #close}. */
final class SaveUnknownOption implements Closeable {
    @Option(
            names = "--save-unknown",
            paramLabel = "FILE",
            description = "Save the first 20 packets of each unknown flow, with payloads, as pcap. Not inline.")
    @Nullable
    Path file;

    private @Nullable UnknownCapture capture;

    /** @throws IllegalArgumentException if it names standard output */
    void check(OutputChecks checks) throws IOException {
        if (Output.STANDARD.equals(file)) {
            throw new IllegalArgumentException("--save-unknown writes to a file, not to standard output");
        }
        checks.check(file);
    }

    /** @throws IllegalArgumentException if it is given */
    void refuseInline() {
        if (file != null) {
            throw new IllegalArgumentException(
                    "--save-unknown needs whole packets, which the inline queue does not copy; run flowtell classify -i beside it");
        }
    }

    /** @throws IllegalArgumentException if it is given */
    void refuseForFlowRecords() {
        if (file != null) {
            throw new IllegalArgumentException(
                    "--save-unknown needs packets, which flow records do not have; leave it out");
        }
    }

    /** Makes a pipeline with these sinks, which saves if it is asked to. */
    Pipeline classifying(
            FlowRules rules,
            VerdictNames names,
            Supplier<VerdictSink> sinks,
            Function<Supplier<VerdictSink>, Pipeline> pipelineFor,
            Terminal terminal)
            throws IOException {
        if (file == null) {
            return pipelineFor.apply(sinks);
        }
        capture = new UnknownCapture(file, rules, names, 1, terminal::say);
        Pipeline pipeline = capture.replaying(sinks, pipelineFor);
        try {
            capture.start();
            return pipeline;
        } catch (IOException e) {
            pipeline.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        if (capture != null) {
            capture.close();
        }
    }
}
