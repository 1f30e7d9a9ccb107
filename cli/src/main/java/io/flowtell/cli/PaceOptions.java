package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.Pace;
import io.flowtell.internal.capture.PacedSource;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.pipeline.FlowRate;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.service.Deployment;
import io.flowtell.internal.service.Served;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make files behave as a live source. */
final class PaceOptions {
    @Option(
            names = "--speed",
            paramLabel = "X",
            description = "Play the captures as a live link, X times as fast as recorded.")
    private @Nullable Double speed;

    @Option(
            names = "--rate",
            paramLabel = "FLOWS/S",
            description = "Play the captures as a live link, at this many flows a second.")
    private @Nullable Double flowsPerSecond;

    boolean isGiven() {
        return speed != null || flowsPerSecond != null;
    }

    /** @throws IllegalArgumentException if the options are out of range or conflict */
    Deployment deployment(Sources sources, PipelineSettings settings, Consumer<String> log) {
        if (speed != null && flowsPerSecond != null) {
            throw new IllegalArgumentException("--speed and --rate both set the pace; give one");
        }
        double pace = Objects.requireNonNull(speed != null ? speed : flowsPerSecond);
        if (!(pace > 0 && Double.isFinite(pace))) {
            throw new IllegalArgumentException((speed != null ? "--speed" : "--rate") + " must be a number above 0");
        }
        if (speed == null && sources.inputs.stream().anyMatch(CaptureInput::isStream)) {
            throw new IllegalArgumentException(
                    "--rate first counts the flows, so it needs files; pace a pipe with --speed");
        }
        return new Deployment() {
            @Override
            public List<LiveSource> open(Served served, VerdictNames names) throws IOException {
                Pace chosen = speed != null
                        ? Pace.speed(pace)
                        : census(sources, pace, served.model().rules(), settings);
                return List.of(new PacedSource(sources.open(), chosen, log));
            }

            @Override
            public boolean isRealTime() {
                return false;
            }
        };
    }

    /** It gives no warning, since the paced run will. */
    private static Pace census(Sources sources, double rate, FlowRules rules, PipelineSettings settings)
            throws IOException {
        try (CaptureFiles files = new CaptureFiles(_ -> {})) {
            files.open(sources.inputs);
            return FlowRate.pace(rate, files, rules, settings);
        }
    }
}
