package io.flowtell.internal.netflow;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.OptionalModules;
import io.flowtell.internal.pipeline.RemoteOutput;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.pipeline.VerdictNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the optional module {@code kafka} does. A log takes lines on any thread. No message shows a secret of the settings. */
public interface KafkaModule {
    /**
     * Where verdicts go.
     *
     * @param atEnd whether they are rows of ended flows, with their counters
     * @param settings a file of properties for Kafka's clients
     */
    record Verdicts(KafkaUrl url, boolean atEnd, @Nullable Path settings) {}

    /**
     * What an instance of the Streams application does.
     *
     * @param source a topic of {@link JsonRecord}s on the verdicts' brokers
     * @param model as {@link RecordClassifier} takes
     */
    record Job(String source, Verdicts verdicts, Model model, int threads, long memoryBytes) {}

    /** It runs once. */
    interface Instance {
        /** Returns once it is stopped, and has committed its work. */
        void run() throws IOException, InterruptedException;

        /** Any thread may call it, at any time. */
        void stop();

        /** Includes work that a failed transaction undid. */
        Statistics statistics();
    }

    /** May take a download. */
    static KafkaModule load() throws IOException {
        return OptionalModules.load(KafkaModule.class, "kafka");
    }

    RemoteOutput publish(Verdicts verdicts, VerdictNames names, Consumer<String> log) throws IOException;

    /** Throws {@link IllegalArgumentException} if the memory is too little. */
    Instance newInstance(Job job, Consumer<String> log) throws IOException;
}
