package io.flowtell.internal.kafka;

import io.flowtell.internal.netflow.KafkaModule;
import io.flowtell.internal.pipeline.RemoteOutput;
import io.flowtell.internal.pipeline.VerdictNames;
import java.io.IOException;
import java.util.function.Consumer;

/** The module's entry. */
public final class KafkaSupport implements KafkaModule {
    /** For {@link java.util.ServiceLoader}. */
    public KafkaSupport() {}

    @Override
    public RemoteOutput publish(Verdicts verdicts, VerdictNames names, Consumer<String> log) throws IOException {
        try (OwnClasses _ = new OwnClasses()) {
            return new VerdictProducer(
                    verdicts, ClientSettings.read(verdicts.url().brokers(), verdicts.settings()), names, log);
        }
    }

    @Override
    public Instance newInstance(Job job, Consumer<String> log) throws IOException {
        Verdicts verdicts = job.verdicts();
        return new StreamsInstance(job, ClientSettings.read(verdicts.url().brokers(), verdicts.settings()), log);
    }
}
