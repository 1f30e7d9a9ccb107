package io.flowtell.internal.kafka;

import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * Stops this instance from fetching the source partitions that have run ahead while a {@link Merger} fills up. Their records then wait
 * on the brokers, and not in memory, until the others have caught up. Thread-safe.
 */
final class Brake implements KafkaClientSupplier {
    private final String source;
    private final Map<Stage, BitSet> holds = new ConcurrentHashMap<>();

    Brake(String source) {
        this.source = source;
    }

    /** In place of the stage's last. The set must not change afterwards. */
    void hold(Stage stage, BitSet partitions) {
        holds.put(stage, partitions);
    }

    void release(Stage stage) {
        holds.remove(stage);
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
        return new BrakedConsumer(settings);
    }

    @Override
    public Admin getAdmin(Map<String, Object> settings) {
        return Admin.create(settings);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> settings) {
        return getRestoreConsumer(settings);
    }

    /** It pauses only for the length of a poll, so Streams finds its own pauses as it left them. */
    private final class BrakedConsumer extends KafkaConsumer<byte[], byte[]> {
        private final Set<TopicPartition> braked = new HashSet<>();

        BrakedConsumer(Map<String, Object> settings) {
            super(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }

        @Override
        public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
            if (holds.isEmpty()) {
                return super.poll(timeout);
            }
            holds.values()
                    .forEach(held -> held.stream().forEach(number -> braked.add(new TopicPartition(source, number))));
            braked.retainAll(assignment());
            braked.removeAll(paused());
            super.pause(braked);
            try {
                return super.poll(timeout);
            } finally {
                braked.retainAll(assignment());
                resume(braked);
                braked.clear();
            }
        }

        /** Streams calls it during a poll that rebalances. */
        @Override
        public void pause(Collection<TopicPartition> partitions) {
            partitions.forEach(braked::remove);
            super.pause(partitions);
        }
    }
}
