package io.flowtell.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.netflow.KafkaUrl;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.utils.Time;

/** A real broker in this JVM, on loopback, with a plain port and one that asks for a password. It ends with the JVM. */
final class Broker {
    static final String USER = "ann";
    static final String PASSWORD = "opensesame";

    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static Broker shared;

    final String address = freeAddress();
    final String saslAddress = freeAddress();
    final Admin admin;

    private Broker() throws IOException {
        Path folder = Files.createTempDirectory("flowtell-broker");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                PathUtils.deleteDirectory(folder);
            } catch (IOException e) {
                // The broker was still writing, and the system will clear the rest.
            }
        }));
        Path file = Files.writeString(folder.resolve("server.properties"), """
                process.roles=broker,controller
                node.id=1
                listeners=PLAINTEXT://%1$s,SASL_PLAINTEXT://%2$s,CONTROLLER://%3$s
                controller.listener.names=CONTROLLER
                controller.quorum.voters=1@%3$s
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_plaintext.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required user_%4$s="%5$s";
                log.dirs=%6$s
                log.cleaner.dedupe.buffer.size=4194304
                offsets.topic.replication.factor=1
                offsets.topic.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.state.log.num.partitions=1
                transaction.abort.timed.out.transaction.cleanup.interval.ms=500
                group.initial.rebalance.delay.ms=0
                group.min.session.timeout.ms=1000
                """.formatted(
                        address, saslAddress, freeAddress(), USER, PASSWORD, folder.resolve("logs")));
        String[] format = {
            "format", "-c", file.toString(), "-t", Uuid.randomUuid().toString()
        };
        assertThat(StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream())))
                .isZero();
        Properties settings = new Properties();
        settings.load(new StringReader(Files.readString(file)));
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM).startup();
        admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    static synchronized Broker shared() throws IOException {
        if (shared == null) {
            shared = new Broker();
        }
        return shared;
    }

    /** On which nothing listens. */
    static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }

    KafkaUrl url(String topic) {
        return new KafkaUrl(address, topic);
    }

    void create(String topic, int partitions) throws Exception {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    /** Deals the messages to the partitions in turn, so that a flow's directions lie apart. */
    void publish(String topic, int partitions, Stream<Exports.Message> messages) throws Exception {
        create(topic, partitions);
        Map<String, Object> settings = Map.of("bootstrap.servers", address, "batch.size", 16_384, "linger.ms", 20);
        try (Producer<byte[], byte[]> producer =
                new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            // A producer that writes before the partitions have their leader can get its first batches out of order.
            ends(topic);
            AtomicInteger sent = new AtomicInteger();
            messages.forEach(message -> {
                var _ = producer.send(new ProducerRecord<>(
                        topic,
                        sent.getAndIncrement() % partitions,
                        message.timeMs(),
                        null,
                        message.json().getBytes(UTF_8)));
            });
            producer.flush();
            assertThat(ends(topic).values().stream().mapToLong(Long::longValue).sum())
                    .isEqualTo(sent.get());
        }
    }

    /** Where each partition's committed transactions end. */
    Map<TopicPartition, Long> ends(String topic) throws Exception {
        try (Reader reader = read(topic)) {
            return reader.consumer.endOffsets(reader.consumer.assignment());
        }
    }

    /** The topic must exist, or be about to. */
    Reader read(String topic) throws Exception {
        return new Reader(topic);
    }

    /** Reads a topic's committed messages from its start. */
    final class Reader implements AutoCloseable {
        private final KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        address,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "allow.auto.create.topics",
                        false,
                        "max.poll.records",
                        10_000),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        final List<ConsumerRecord<byte[], byte[]>> messages = new ArrayList<>();

        private Reader(String topic) throws Exception {
            until(() -> !consumer.partitionsFor(topic).isEmpty());
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(part -> new TopicPartition(topic, part.partition()))
                    .toList());
        }

        void until(Callable<Boolean> condition) throws Exception {
            long endNs = System.nanoTime() + PATIENCE.toNanos();
            while (!condition.call()) {
                assertThat(System.nanoTime() - endNs)
                        .as("time past the patience, with %d messages", messages.size())
                        .isNegative();
                if (consumer.assignment().isEmpty()) {
                    Thread.sleep(50);
                } else {
                    consumer.poll(Duration.ofMillis(50)).forEach(messages::add);
                }
            }
        }

        /** All that is committed now. */
        List<String> values() throws Exception {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            until(() -> ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue()));
            return messages.stream()
                    .map(message -> new String(message.value(), UTF_8))
                    .toList();
        }

        @Override
        public void close() {
            consumer.close();
        }
    }
}
