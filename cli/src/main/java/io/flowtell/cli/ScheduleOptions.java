package io.flowtell.cli;

import io.flowtell.capture.CaptureFiles;
import io.flowtell.capture.Pace;
import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Model;
import io.flowtell.pipeline.FlowRate;
import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.ScheduleListener;
import io.flowtell.pipeline.Scheduling;
import io.flowtell.scheduler.Goal;
import io.flowtell.scheduler.Profile;
import io.flowtell.scheduler.Switch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a file behave as a live source, and those of the scheduler that then runs. */
final class ScheduleOptions {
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

    @Option(
            names = "--objective",
            paramLabel = "f1|ratio",
            description = "When live: the best F1 that keeps up (default), or the best F1 over time to decision.")
    private Goal.@Nullable Objective objective;

    @Option(
            names = "--min-f1",
            paramLabel = "F1",
            description = "Use no classifier below this F1, even if packets are dropped.")
    private double minF1 = Goal.DEFAULT.minF1();

    @Option(
            names = "--max-latency",
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "When live: the longest wait for a verdict once its packets have come (default: 10ms).")
    private @Nullable Duration maxLatency;

    @Option(names = "--profile", paramLabel = "FILE", description = "When live: use this file of flowtell profile -o.")
    private @Nullable Path profileFile;

    boolean isLive() {
        return speed != null || flowsPerSecond != null;
    }

    @Nullable
    Path profileFile() {
        return profileFile;
    }

    /** @throws IllegalArgumentException if the options are out of range or conflict */
    void check(Consumer<String> notes) {
        if (speed != null && flowsPerSecond != null) {
            throw new IllegalArgumentException("--speed and --rate both set the pace; give one");
        }
        Double pace = speed != null ? speed : flowsPerSecond;
        if (pace != null && !(pace > 0 && Double.isFinite(pace))) {
            throw new IllegalArgumentException((speed != null ? "--speed" : "--rate") + " must be a number above 0");
        }
        if (!isLive() && (objective != null || maxLatency != null || profileFile != null)) {
            notes.accept(
                    "without --speed or --rate the best classifier is used, whatever the objective, latency or profile");
        }
    }

    /** @throws IllegalArgumentException if the options are out of range */
    Goal goal() {
        return new Goal(
                Objects.requireNonNullElse(objective, Goal.DEFAULT.objective()),
                minF1,
                Objects.requireNonNullElse(maxLatency, Goal.DEFAULT.maxLatency()));
    }

    /**
     * @param stored the model as its file holds it
     * @param served the same, with the classifiers that may be used
     */
    Scheduling scheduling(Model stored, Model served, Terminal terminal, Consumer<String> notes) throws IOException {
        Profile profile = new ProfileStore(stored, profileFile).loadOrEstimate(notes);
        return new Scheduling(goal(), profile.narrowedTo(served), new Log(terminal));
    }

    Pace pace(Sources sources, FlowRules rules, PipelineSettings settings) throws IOException {
        if (flowsPerSecond == null) {
            return Pace.speed(Objects.requireNonNull(speed));
        }
        if (sources.hasStream()) {
            throw new IllegalArgumentException(
                    "--rate first counts the flows, so it needs files; pace a pipe with --speed");
        }
        try (CaptureFiles files = sources.openAgain()) {
            return FlowRate.pace(flowsPerSecond, files, rules, settings);
        }
    }

    private record Log(Terminal terminal) implements ScheduleListener {
        @Override
        public void onSwitch(Switch change) {
            say(change.describe());
        }

        @Override
        public void onBudget(long fromBytes, long toBytes) {
            say("the memory budget went from " + fromBytes / 1024 + "K to " + toBytes / 1024
                    + "K, which is what the host and the cgroup can spare");
        }

        private void say(String line) {
            terminal.say(Instant.now().truncatedTo(ChronoUnit.MILLIS) + " " + line);
        }
    }
}
