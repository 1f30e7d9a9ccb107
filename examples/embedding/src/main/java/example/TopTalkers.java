package example;

import io.flowtell.FlowTotals;
import io.flowtell.Flowtell;
import io.flowtell.Source;
import io.flowtell.SourcePipeline;
import io.flowtell.TrafficModel;
import io.flowtell.Verdict;
import io.flowtell.VerdictListener;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Prints the ten pairs of client and label with the most bytes in a capture. */
public final class TopTalkers implements VerdictListener {
    private final Map<String, Long> bytes = new HashMap<>();

    @Override
    public void onVerdict(Verdict verdict) {
        // The bytes are known only at the end.
    }

    @Override
    public void onFlowEnd(Verdict verdict, FlowTotals totals) {
        String talker = verdict.client().getHostString() + " " + verdict.label();
        bytes.merge(talker, totals.clientBytes() + totals.serverBytes(), Long::sum);
    }

    public static void main(String[] args) throws IOException {
        if (args.length < 1 || args.length > 2) {
            System.err.println("usage: top-talkers CAPTURE [MODEL]");
            System.exit(2);
        }
        TrafficModel model = args.length > 1 ? TrafficModel.load(Path.of(args[1])) : TrafficModel.starter();
        TopTalkers talkers = new TopTalkers();
        try (SourcePipeline pipeline = Flowtell.using(model).open(Source.files(Path.of(args[0])), talkers)) {
            pipeline.run();
            pipeline.counts().warnings().forEach(System.err::println);
        }
        talkers.bytes.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(10)
                .forEach(talker -> System.out.println(talker.getKey() + " " + talker.getValue()));
    }
}
