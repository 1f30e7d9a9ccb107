package io.flowtell.internal.report;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.pipeline.LabelTotals;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.state.Endpoint;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Gathers a run's flows, in bounded memory, for a page of its traffic. */
public final class TrafficReport {
    private final VerdictNames names;
    private final LabelTotals totals;
    private final List<Counts> workers = new CopyOnWriteArrayList<>();

    public TrafficReport(VerdictNames names) {
        this.names = names;
        totals = new LabelTotals(names);
    }

    /** A sink for one more worker. */
    public VerdictSink newSink() {
        Counts counts = new Counts(new Timeline(), new HostCounts(), new HostCounts());
        workers.add(counts);
        return VerdictSink.all(List.of(totals.newSink(), counts));
    }

    /**
     * The page. The workers must have finished.
     *
     * @param origin the command that made it
     * @param caveats what the statistics do not tell of why traffic is missing, a sentence each
     */
    public String html(Statistics statistics, String origin, List<String> caveats) {
        Timeline timeline = new Timeline();
        workers.forEach(counts -> timeline.addAll(counts.timeline));
        return new TrafficPage(names.labels(), totals.totals(), timeline, statistics)
                .render(
                        TopHosts.of(workers.stream().map(Counts::clients).toList()),
                        TopHosts.of(workers.stream().map(Counts::servers).toList()),
                        origin,
                        caveats);
    }

    private record Counts(Timeline timeline, HostCounts clients, HostCounts servers) implements VerdictSink {
        @Override
        public void onRecord(Flow flow) {
            int flows = flow.isContinued() ? 0 : 1;
            long startNs = flow.firstTimestampNs();
            if ((flow.lacks() & Flow.NO_TIME) == 0) {
                timeline.add(flow.label(), startNs, startNs + flow.durationNs(), flow.bytes(), flows);
            }
            if ((flow.lacks() & Flow.NO_ADDRESSES) == 0) {
                add(clients, flow, flow.client(), flows);
                add(servers, flow, flow.server(), flows);
            }
        }

        private static void add(HostCounts hosts, Flow flow, int side, int flows) {
            long low = flow.addressLow(side);
            hosts.add(
                    flow.addressHigh(side),
                    flow.isIpv6() ? low : Endpoint.mapped((int) low),
                    flow.label(),
                    flow.bytes(),
                    flows);
        }
    }
}
