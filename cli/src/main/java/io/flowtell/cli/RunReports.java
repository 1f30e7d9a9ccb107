package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.pipeline.UnknownGroups;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.report.TrafficReport;
import io.flowtell.internal.service.ServiceSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is reported when a run ends: its page of traffic, and the unknown flows of a model with thumbprints. It does nothing
 * for, and loads no class of, what is not wanted.
 */
final class RunReports {
    private final HtmlOption html;
    private final Terminal terminal;
    private final boolean listsUnknown;
    private @Nullable TrafficReport report;
    private @Nullable UnknownGroups unknown;

    RunReports(HtmlOption html, Model model, Terminal terminal) {
        listsUnknown = model.best().hasThumbprints();
        this.html = html;
        this.terminal = terminal;
    }

    /** For a live run, which must call {@link #write} at its end. */
    List<ServiceSettings.Observer> observers() {
        List<ServiceSettings.Observer> observers = new ArrayList<>();
        if (html.isGiven()) {
            observers.add(this::beginPage);
        }
        if (listsUnknown) {
            observers.add(this::beginList);
        }
        return observers;
    }

    /** For a {@link #replay}: adds the reports' sinks to these. */
    Supplier<VerdictSink> beside(Supplier<VerdictSink> sinks, VerdictNames names) {
        Supplier<VerdictSink> all = sinks;
        for (ServiceSettings.Observer observer : observers()) {
            Supplier<VerdictSink> earlier = all;
            Supplier<VerdictSink> own = observer.sinks(names);
            all = () -> VerdictSink.all(List.of(earlier.get(), own.get()));
        }
        return all;
    }

    /** Replays, and writes the page of what was read, even if a capture is damaged or a signal stops the reading. */
    void replay(Replay replay) throws IOException {
        if (!html.isGiven() && !replay.losesWorkIfKilled()) {
            replay.run();
            printUnknown();
            return;
        }

        try (Signals _ = new Signals().onStop(replay::stop)) {
            try {
                if (!replay.run()) {
                    throw new CaptureException(
                            "a signal stopped the reading; the results cover only the packets before it");
                }
            } catch (CaptureException e) {
                write(replay.statistics(), e);
                throw e;
            }
            write(replay.statistics(), null);
        }
    }

    /** @param failure what ended the run early, if anything did */
    void write(Statistics statistics, @Nullable CaptureException failure) throws IOException {
        printUnknown();
        TrafficReport gathered = report;
        if (gathered != null) {
            List<String> caveats = new ArrayList<>(html.caveats);
            if (failure != null) {
                caveats.addFirst("The run ended early: " + failure.getMessage());
            }
            html.write(terminal, origin -> gathered.html(statistics, origin, caveats));
        }
    }

    private void printUnknown() throws IOException {
        if (unknown != null) {
            terminal.messages()
                    .append(ClusterReports.candidates(unknown.groups()))
                    .flush();
        }
    }

    private Supplier<VerdictSink> beginList(VerdictNames names) {
        unknown = new UnknownGroups(names);
        return unknown::newSink;
    }

    private Supplier<VerdictSink> beginPage(VerdictNames names) {
        report = new TrafficReport(names);
        return report::newSink;
    }
}
