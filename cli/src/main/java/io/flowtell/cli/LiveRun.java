package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.service.Deployment;
import io.flowtell.internal.service.Service;
import io.flowtell.internal.service.ServiceSettings;
import io.flowtell.internal.service.Status;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that labels flows, and the running of a {@link Service} with them. */
final class LiveRun {

    @Mixin
    RowOptions rows;

    @Mixin
    StatsOption stats;

    @Mixin
    HtmlOption html;

    @Mixin
    ServingOptions serving;

    @Mixin
    SaveUnknownOption unknown;

    @Option(
            names = "--metrics",
            paramLabel = "[HOST:]PORT",
            converter = MetricsAddress.class,
            description = "When live: serve Prometheus /metrics and /health (default host: loopback).")
    private @Nullable InetSocketAddress metrics;

    @Option(
            names = "--state",
            paramLabel = "FILE",
            description = "When live: keep recent verdicts here, for flowtell lookup and for the next run.")
    private @Nullable Path stateFile;

    boolean hasServiceOptions() {
        return metrics != null || stateFile != null;
    }

    /** Refuses outputs that cannot be written, or that are among these inputs or the options' own. */
    void checkOutputs(OutputChecks inputs) throws IOException {
        inputs.besides(rows.kafkaConfig == null ? List.of() : List.of(rows.kafkaConfig));
        stats.check(inputs.besides(serving.files()), rows.remote() == null ? rows.path() : null)
                .check(stateFile);
        html.check(inputs);
        unknown.check(inputs);
    }

    /**
     * Runs until the sources end or a signal stops it, and reports.
     *
     * @param log the one that the deployment was given
     * @param activity what to say once it runs, such as "capturing on eth0"
     * @throws IllegalArgumentException if the options are out of range
     */
    void run(Deployment deployment, LearnOptions learn, LiveLog log, String activity, Terminal terminal)
            throws IOException, InterruptedException {
        Model model = serving.load(_ -> {});
        ServiceSettings.Rows wanted = rows.forService(deployment.isRealTime(), model, terminal);
        RunReports reports = new RunReports(html, model, terminal);
        ServiceSettings settings = new ServiceSettings(
                serving.applyTo(PipelineSettings.liveDefaults()),
                serving.goal(),
                wanted,
                rows.remote(),
                metrics,
                stateFile,
                unknown.file,
                learn.open(model, serving, log),
                reports.observers());
        boolean withRows = wanted != null || rows.isRemote();
        boolean rowsOnStandardOutput = wanted != null && rows.path().equals(Output.STANDARD);
        LiveDisplay display = new LiveDisplay(terminal, log, terminal.isInteractive() && !rowsOnStandardOutput);
        CompletableFuture<Service> made = new CompletableFuture<>();
        try (Signals _ = handleSignals(made);
                Service service = new Service(settings, serving.origin(log), deployment, log)) {
            made.complete(service);
            try {
                service.run(() -> {
                    announce(service, activity, log);
                    display.start(service::status);
                });
            } catch (CaptureException e) {
                reports.write(service.status().statistics(), e);
                report(service.status(), display, withRows, deployment, terminal);
                throw e;
            } catch (IOException | RuntimeException e) {
                display.stop();
                throw e;
            }
            reports.write(service.status().statistics(), null);
            report(service.status(), display, withRows, deployment, terminal);
        }
        if (!learn.given) {
            serving.remindOfStarter(terminal);
        }
    }

    /** A signal that comes while the service is being made waits for it. */
    private static Signals handleSignals(CompletableFuture<Service> made) {

        return new Signals()
                .onStop(() -> made.join().stop())
                .on("HUP", () -> made.join().reload());
    }

    private static void announce(Service service, String activity, LiveLog log) {
        InetSocketAddress address = service.metricsAddress();
        if (address != null) {
            log.accept("serving /metrics and /health on " + address.getHostString() + " port " + address.getPort());
        }
        log.accept(activity + ", starting with "
                + service.status().plans().getFirst().describe());
    }

    /** The totals are the data if there are no rows. Beside rows, they are a message for a link that cannot be read again. */
    private void report(Status status, LiveDisplay display, boolean withRows, Deployment deployment, Terminal terminal)
            throws IOException, InterruptedException {
        // First, since messages may have to wait for a reader.
        stats.write(status.statistics(), terminal);
        display.stop();
        String totals = Reports.totals(status.totals(), status.statistics());
        if (!withRows) {
            Output.print(terminal, totals);
        } else if (deployment.isRealTime()) {
            terminal.messages().append(totals).flush();
        }
        status.statistics().warnings().forEach(terminal::say);
    }
}
