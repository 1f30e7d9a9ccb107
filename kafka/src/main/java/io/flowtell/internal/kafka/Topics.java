package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.netflow.KafkaModule;
import io.flowtell.internal.netflow.KafkaUrl;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.TopicExistsException;

/** Checks and creates an application's topics before it starts. */
final class Topics {
    private Topics() {}

    /** Returns how many partitions the source has. */
    static int prepare(Admin admin, KafkaModule.Job job, String applicationId, String deadLetters)
            throws ExecutionException, InterruptedException {
        Set<String> existing = admin.listTopics().names().get();
        KafkaUrl output = job.verdicts().url();
        if (!existing.contains(job.source())) {
            throw new Refusal("there is no topic " + job.source() + " at " + output.brokers()
                    + ", or no right to see it; check its name, or create it");
        }
        if (deadLetters.equals(job.source()) || deadLetters.equals(output.topic())) {
            throw new Refusal(
                    "the dead letters would go to " + deadLetters
                            + ", among the records or verdicts; name another topic with errors.dead.letter.queue.topic.name in --kafka-config");
        }
        if (!job.model().readsWindows()
                && existing.contains(FlowTopology.topicBefore(applicationId, WindowStage.STORE))) {
            throw new Refusal(
                    "the application " + applicationId
                            + " holds flows for a model that reads sequences; give it such a model, or set another application.id in --kafka-config");
        }
        int partitions = partitionsOf(admin, job.source());
        String pairs = FlowTopology.topicBefore(applicationId, PairStage.STORE);
        if (existing.contains(pairs) && partitionsOf(admin, pairs) != partitions) {
            throw repartitioned(job.source());
        }
        if (!existing.contains(output.topic())) {
            create(admin, output.topic(), partitions);
        }
        if (!existing.contains(deadLetters)) {
            create(admin, deadLetters, 1);
        }
        return partitions;
    }

    static Refusal repartitioned(String source) {
        return new Refusal(
                "the topic " + source
                        + " has other partitions than the application began with; stop every instance, and delete the application's repartition and changelog topics");
    }

    private static int partitionsOf(Admin admin, String topic) throws ExecutionException, InterruptedException {
        return requireNonNull(admin.describeTopics(List.of(topic))
                        .allTopicNames()
                        .get()
                        .get(topic))
                .partitions()
                .size();
    }

    private static void create(Admin admin, String topic, int partitions)
            throws ExecutionException, InterruptedException {
        try {
            admin.createTopics(List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
                    .all()
                    .get();
        } catch (ExecutionException e) {
            // Another instance may have been quicker.
            if (!(e.getCause() instanceof TopicExistsException)) {
                throw e;
            }
        }
    }
}
