package io.flowtell.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictFormat;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictOutput;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One life of a process: a small store behind a real pipeline, whose classifier gives the label that a test asks for. */
final class StoreRun implements AutoCloseable {
    static final int CAPACITY = 256;

    final List<String> log = new CopyOnWriteArrayList<>();
    final VerdictStore store;
    Consumer<Flow> beforeRecord = _ -> {};

    private final ByteArrayOutputStream rows = new ByteArrayOutputStream();
    private final Pipeline pipeline;
    private String label = "";

    StoreRun(Path file) throws IOException {
        this(file, System::currentTimeMillis);
    }

    StoreRun(Path file, LongSupplier clockMs) throws IOException {
        Model model = ModelFile.readOrStarter(null);
        VerdictNames names = new VerdictNames(model);
        store = new VerdictStore(file, names, log::add, new VerdictMap.Capacity(2, CAPACITY / 2), clockMs);
        VerdictSink labeller = new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                flow.decide(names.labelNumber(label), 1f / label.length(), names.classifierNumber("by-" + label));
            }

            @Override
            public void onRecord(Flow flow) {
                beforeRecord.accept(flow);
            }
        };
        VerdictOutput output = new VerdictOutput(names, VerdictFormat.CSV, false, Channels.newChannel(rows));
        pipeline = Pipeline.classifying(
                model,
                new PipelineSettings(0, 32 << 20, 64, 1),
                () -> VerdictSink.all(List.of(labeller, store.newSink(), output.newSink())));
    }

    /** A whole run, which is stopped while the flows go on. Returns its verdict rows. */
    static List<String> interrupted(Path file, String label, Conversation... flows) throws IOException {
        try (StoreRun run = new StoreRun(file)) {
            run.store.stopping();
            return run.replay(label, flows);
        }
    }

    /** One-packet flows, each with a client of its own. */
    static Conversation[] churn(int first, int count) {
        return IntStream.range(first, first + count)
                .mapToObj(i -> Conversation.udp("10.0.%d.%d:40000".formatted(i >> 8 & 255, i & 255), "192.0.2.9:53")
                        .at(Conversation.START_NS + 1_000_000_000L + i * 1000L)
                        .data(30))
                .toArray(Conversation[]::new);
    }

    static List<StoredVerdict> lookup(Path file, String... endpoints) throws IOException {
        List<StoredVerdict> found = new ArrayList<>();
        new Lookup(Stream.of(endpoints).map(Endpoint::parse).toList(), OptionalInt.empty()).run(file, found::add);
        return found;
    }

    List<String> replay(String givenLabel, Conversation... flows) throws IOException {
        return replay(givenLabel, Traffic.interleave(flows));
    }

    /** Returns the verdict rows. */
    List<String> replay(String givenLabel, List<TestPacket> packets) throws IOException {
        label = givenLabel;
        rows.reset();
        pipeline.run(new MemorySource(packets));
        return rows.toString(UTF_8).lines().toList();
    }

    @Override
    public void close() {
        pipeline.close();
        store.close();
    }
}
