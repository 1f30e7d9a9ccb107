package io.flowtell.internal.kafka;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.state.Stores;

/**
 * The steps, and the topics between them. Its names are those of stored topics, and must stay.
 *
 * <pre>
 * source ─ {@link ReadStage} ─ by host pair ─ {@link PairStage} ─ [by client ─ {@link WindowStage}] ─ verdicts
 * </pre>
 */
final class FlowTopology {
    private static final Serde<byte[]> BYTES = Serdes.ByteArray();

    /** A task restores all of its changelog, and brokers compact only full segments. */
    private static final Map<String, String> CHANGELOG =
            Map.of("segment.bytes", "33554432", "delete.retention.ms", "3600000");

    private final StreamsBuilder builder = new StreamsBuilder();
    private final Application application;

    private FlowTopology(Application application) {
        this.application = application;
    }

    static Topology of(Application application, String deadLetters) {
        return new FlowTopology(application).build(deadLetters);
    }

    /** The topic that leads to the step with this store. */
    static String topicBefore(String applicationId, String store) {
        return applicationId + "-" + store + "-repartition";
    }

    private Topology build(String deadLetters) {
        // A timestamp in the future would stop its partition's time until then.
        KStream<byte[], byte[]> source = builder.stream(
                application.job().source(),
                Consumed.with(BYTES, BYTES)
                        .withTimestampExtractor(
                                (message, _) -> Math.clamp(message.timestamp(), 0, System.currentTimeMillis())));
        KStream<byte[], byte[]> read = run(source, "read", ReadStage::new, List.of());
        read.to(deadLetters, Produced.with(BYTES, BYTES).withName(ReadStage.DEAD_LETTERS));
        KStream<byte[], byte[]> flows = repartitionAndRun(
                read.peek((_, _) -> {}, Named.as(ReadStage.BUNDLES)), PairStage.STORE, PairStage::new);
        if (application.model().readsWindows()) {
            flows = repartitionAndRun(flows, WindowStage.STORE, WindowStage::new);
        }
        flows.to(application.job().verdicts().url().topic(), Produced.with(BYTES, BYTES));
        return builder.build();
    }

    @SuppressWarnings("removal") // the partitioner's only abstract method is the deprecated one
    private KStream<byte[], byte[]> repartitionAndRun(
            KStream<byte[], byte[]> bundles, String store, BiFunction<Application, Task, Stage> stages) {
        builder.addStateStore(Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(store), Serdes.Bytes(), BYTES)
                .withLoggingEnabled(CHANGELOG));
        Repartitioned<byte[], byte[]> topic = Repartitioned.with(BYTES, BYTES)
                .withName(store)
                .withNumberOfPartitions(application.partitions())
                .withStreamPartitioner((_, key, _, _) -> Optional.of(Set.of(Outbox.partitionOf(key))));
        return run(bundles.repartition(topic), store, stages, List.of(store));
    }

    private KStream<byte[], byte[]> run(
            KStream<byte[], byte[]> input,
            String name,
            BiFunction<Application, Task, Stage> stages,
            List<String> stores) {
        String hook = name + "-commit";
        builder.addStateStore(CommitHook.named(hook));
        Share share = new Share();
        return input.process(
                () -> new StageProcessor(hook, share, task -> stages.apply(application, task)),
                Named.as(name),
                Stream.concat(Stream.of(hook), stores.stream()).toArray(String[]::new));
    }
}
