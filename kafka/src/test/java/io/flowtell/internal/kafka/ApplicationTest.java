package io.flowtell.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.netflow.KafkaModule;
import io.flowtell.internal.netflow.KafkaUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The Streams application against a real broker. */
@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ApplicationTest {
    private static final int PARTITIONS = 3;

    /** Notices a killed instance sooner than the defaults do. */
    private static final String HASTY =
            "session.timeout.ms=4000\nheartbeat.interval.ms=200\ntransaction.timeout.ms=5000\n";

    /** Some 3,000 records a second, so that the instance is sure to be midway when it is killed. */
    private static final String THROTTLED =
            "main.consumer.fetch.min.bytes=10000000\nmain.consumer.fetch.max.wait.ms=100\nmain.consumer.max.partition.fetch.bytes=100000\n";

    @TempDir
    Path folder;

    private final Broker broker = Broker.shared();

    ApplicationTest() throws IOException {}

    @Test
    void anInstanceIsKilledAndTheRowsAreStillThoseOfOneProcess() throws Exception {
        List<Exports.Message> messages =
                Exports.of(1, 30_000, Duration.ofMinutes(10)).toList();
        broker.publish("kill", PARTITIONS, messages.stream());
        Model model = Exports.model(4);
        List<String> expected = rowsOfOneProcess(model, messages);
        Process victim = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Victim.class.getName(),
                        broker.address,
                        settings(HASTY + THROTTLED).toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("victim.log").toFile())
                .start();
        try (Broker.Reader verdicts = broker.read("kill-verdicts")) {
            verdicts.until(() -> verdicts.messages.size() > expected.size() / 20);
            try (Running survivor = new Running(job(broker.address, "kill", model, settings(HASTY)))) {
                assertThat(victim.isAlive()).isTrue();
                victim.destroyForcibly().waitFor();
                assertThat(verdicts.values()).hasSizeLessThan(expected.size());
                verdicts.until(() -> verdicts.messages.size() >= expected.size() || survivor.run.isDone());
            }

            assertThat(verdicts.values().stream().sorted().toList()).isEqualTo(expected);
        } finally {
            victim.destroyForcibly();
        }
    }

    @Test
    void badRecordsAreDeadLettersAndOurOwnRowsAreRead() throws Exception {
        Model model = Exports.model(1);
        List<Exports.Message> messages =
                new ArrayList<>(Exports.of(2, 3000, Duration.ofMinutes(3)).toList());
        long timeMs = messages.getLast().timeMs();
        rowsOfOneProcess(model, Exports.of(3, 50, Duration.ofSeconds(5)).toList())
                .forEach(row -> messages.add(new Exports.Message(timeMs, row)));
        List<String> bad = List.of(
                "not JSON",
                "{\"src_addr\":\"192.0.2.300\"}",
                "[]",
                messages.getFirst().json().replace("NETFLOW_V9", "SFLOW_5"));
        bad.forEach(text -> messages.add(new Exports.Message(timeMs, text)));
        broker.publish("mixed", PARTITIONS, messages.stream());
        List<String> expected = rowsOfOneProcess(model, messages);

        Running instance = new Running(job(broker.saslAddress, "mixed", model, settings(login(Broker.PASSWORD))));
        try (Broker.Reader verdicts = broker.read("mixed-verdicts");
                Broker.Reader letters = broker.read("mixed-verdicts-dead-letters")) {
            try (instance) {
                verdicts.until(() -> verdicts.messages.size() >= expected.size() || instance.run.isDone());
            }

            assertThat(verdicts.values().stream().sorted().toList()).isEqualTo(expected);
            assertThat(verdicts.messages)
                    .allMatch(row -> new String(row.value(), UTF_8)
                            .endsWith("\"community_id\":\"" + new String(row.key(), UTF_8) + "\"}"));
            assertThat(letters.values()).containsExactlyInAnyOrderElementsOf(bad);
            assertThat(letters.messages)
                    .map(letter -> header(letter, ReadStage.ERROR_HEADER))
                    .contains("it is not a JSON object", "it has a field src_addr that is not an IP address");
            assertThat(letters.messages)
                    .allMatch(letter -> header(letter, ReadStage.ORIGIN_HEADER).matches("mixed/\\d/\\d+"));
        }
        assertThat(instance.instance.statistics().export().get(ExportCounter.BAD_RECORDS))
                .isGreaterThanOrEqualTo(bad.size());
    }

    @Test
    void whatKeepsItFromStartingIsNamedWithoutASecret() throws IOException {
        String broken = login(Broker.PASSWORD).replace("password=\"", "password \"");

        assertRefused(broker.address, "", "there is no topic absent");
        assertRefused(Broker.freeAddress(), "default.api.timeout.ms=300", "no broker at");
        assertRefused(broker.saslAddress, login(Broker.PASSWORD + "d"), "check the credentials");
        assertRefused(broker.saslAddress, broken, "--kafka-config");
    }

    static String login(String password) {
        return """
                security.protocol=SASL_PLAINTEXT
                sasl.mechanism=PLAIN
                sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="%s" password="%s";
                """.formatted(Broker.USER, password);
    }

    private void assertRefused(String brokers, String settings, String cause) throws IOException {
        KafkaModule.Instance instance =
                KafkaModule.load().newInstance(job(brokers, "absent", Exports.model(1), settings(settings)), _ -> {});

        assertThatThrownBy(instance::run)
                .isInstanceOf(IOException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(Broker.PASSWORD)
                .hasNoCause();
    }

    private static KafkaModule.Job job(String brokers, String source, Model model, Path settings) {
        return new KafkaModule.Job(
                source,
                new KafkaModule.Verdicts(new KafkaUrl(brokers, source + "-verdicts"), true, settings),
                model,
                1,
                256 << 20);
    }

    private Path settings(String text) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "kafka", ".properties"),
                text + "\nstate.dir=" + Files.createTempDirectory(folder, "state"));
    }

    private List<String> rowsOfOneProcess(Model model, List<Exports.Message> messages) throws IOException {
        Path file = Files.write(
                folder.resolve("records.jsonl"),
                messages.stream().map(Exports.Message::json).toList());
        return Exports.rowsOfOneProcess(model, file).stream().sorted().toList();
    }

    private static String header(ConsumerRecord<byte[], byte[]> message, String name) {
        return new String(message.headers().lastHeader(name).value(), UTF_8);
    }

    private static final class Running implements AutoCloseable {
        final KafkaModule.Instance instance;
        final FutureTask<Void> run;

        Running(KafkaModule.Job job) throws IOException {
            instance = KafkaModule.load().newInstance(job, _ -> {});
            run = new FutureTask<>(() -> {
                instance.run();
                return null;
            });
            Thread.ofPlatform().daemon().start(run);
        }

        @Override
        public void close() throws ExecutionException, InterruptedException {
            instance.stop();
            run.get();
        }
    }

    static final class Victim {
        private Victim() {}

        public static void main(String[] args) throws IOException, InterruptedException {
            KafkaModule.load()
                    .newInstance(job(args[0], "kill", Exports.model(4), Path.of(args[1])), System.err::println)
                    .run();
        }
    }
}
