package io.flowtell.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** What {@code scripts/compare-streams} runs: {@code LAUNCHER MODEL FOLDER}. It prints the tables of docs/kafka.md, and fails if a row is wrong. */
final class StreamsBenchmark {
    private static final int RECORDS = 1_000_000;
    private static final int PARTITIONS = 4;
    private static final int THREADS = 2;
    private static final int ROUNDS = 3;
    private static final String SOURCE = "records";

    private final Broker broker = Broker.shared();
    private final String launcher;
    private final String model;
    private final Path folder;

    /** @param rate records a second, between a tenth and nine tenths of the output */
    private record Timing(double rate, double seconds, double processorSeconds) {}

    private StreamsBenchmark(String launcher, String model, Path folder) throws IOException {
        this.launcher = launcher;
        this.model = model;
        this.folder = folder;
    }

    public static void main(String[] args) {
        try {
            new StreamsBenchmark(args[0], args[1], Path.of(args[2])).run();
            System.exit(0);
        } catch (Exception | AssertionError e) {
            e.printStackTrace(System.err);
            ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
            System.exit(1);
        }
    }

    private void run() throws Exception {
        List<String> expected = prepare();
        killOneOfTwo(expected);
        List<Timing> ours = new ArrayList<>();
        List<Timing> theirs = new ArrayList<>();
        for (int round = 0; round < ROUNDS; round++) {
            ours.add(time("ours" + round, this::flowtell, expected.size()));
            theirs.add(time("theirs" + round, this::passThrough, RECORDS));
        }
        System.out.println(
                "\n| One instance | Records a second | Whole run, s | Processor time, s |\n|---|--:|--:|--:|");
        print("Flowtell", ours);
        print("Pass-through", theirs);
        System.out.printf(
                Locale.ROOT,
                "%nFlowtell has %.2f times the rate.%n",
                median(ours, Timing::rate) / median(theirs, Timing::rate));
    }

    /** Returns the rows of one process, sorted. */
    private List<String> prepare() throws Exception {
        Path records = folder.resolve("records.jsonl");
        Path rows = folder.resolve("rows.jsonl");
        try (PrintWriter file = new PrintWriter(Files.newBufferedWriter(records))) {
            broker.publish(
                    SOURCE,
                    PARTITIONS,
                    Exports.of(1, RECORDS, Duration.ofMinutes(10)).peek(message -> file.println(message.json())));
        }
        long startNs = System.nanoTime();
        assertThat(start(launcher, "classify", "-m", model, records.toString(), "--at-end", "-o", rows.toString())
                        .waitFor())
                .isZero();
        System.out.printf(
                Locale.ROOT,
                "One process reads the %,d records from a file in %.1f s.%n",
                RECORDS,
                secondsSince(startNs));
        return Files.readAllLines(rows).stream().sorted().toList();
    }

    private void killOneOfTwo(List<String> expected) throws Exception {
        broker.create("killed", PARTITIONS);
        Process victim = flowtell("killed");
        Process survivor = flowtell("killed");
        try (Broker.Reader verdicts = broker.read("killed")) {
            verdicts.until(() -> verdicts.messages.size() >= expected.size() * 0.4);
            assertThat(broker.admin
                            .describeConsumerGroups(List.of("flowtell-" + SOURCE + "-to-killed"))
                            .all()
                            .get()
                            .values())
                    .flatMap(group -> group.members())
                    .as("the threads of both instances")
                    .filteredOn(member -> !member.assignment().topicPartitions().isEmpty())
                    .hasSize(2 * THREADS);
            victim.destroyForcibly().waitFor();
            long killedNs = System.nanoTime();
            int before = verdicts.values().size();
            verdicts.until(() -> verdicts.messages.size() >= expected.size());
            double seconds = secondsSince(killedNs);
            survivor.destroy();
            assertThat(survivor.waitFor()).as("the status after SIGTERM").isZero();
            List<String> rows = verdicts.values().stream().sorted().toList();
            assertThat(before).isLessThan(expected.size());
            assertThat(rows.equals(expected))
                    .as("%d rows are the %d of one process", rows.size(), expected.size())
                    .isTrue();
            System.out.printf(
                    Locale.ROOT,
                    "One of two instances was killed after %,d verdicts, and the other finished %.0f s later. The %,d rows are those of one process.%n",
                    before,
                    seconds,
                    rows.size());
        }
    }

    private Timing time(String target, Starter starter, long messages) throws Exception {
        broker.create(target, PARTITIONS);
        long startNs = System.nanoTime();
        Process process = starter.start(target);
        try {
            long first = awaitCommitted(target, messages / 10, process);
            long firstNs = System.nanoTime();
            long last = awaitCommitted(target, messages / 10 * 9, process);
            double rate = (double) (last - first) / messages * RECORDS / secondsSince(firstNs);
            awaitCommitted(target, messages, process);
            Timing timing = new Timing(
                    rate,
                    secondsSince(startNs),
                    process.info().totalCpuDuration().orElseThrow().toMillis() / 1e3);
            System.err.println(target + ": " + timing);
            return timing;
        } finally {
            process.destroyForcibly().waitFor();
            broker.admin.deleteTopics(List.of(target)).all().get();
        }
    }

    /** By offsets, since reading the messages would take the processors. They include a marker for each commit. */
    private long awaitCommitted(String topic, long messages, Process process) throws Exception {
        Map<TopicPartition, OffsetSpec> latest = IntStream.range(0, PARTITIONS)
                .boxed()
                .collect(Collectors.toMap(number -> new TopicPartition(topic, number), _ -> OffsetSpec.latest()));
        while (true) {
            long committed = broker
                    .admin
                    .listOffsets(latest, new ListOffsetsOptions(IsolationLevel.READ_COMMITTED))
                    .all()
                    .get()
                    .values()
                    .stream()
                    .mapToLong(end -> end.offset())
                    .sum();
            if (committed >= messages) {
                return committed;
            }
            assertThat(process.waitFor(Duration.ofMillis(50)))
                    .as("it has ended")
                    .isFalse();
        }
    }

    private Process flowtell(String target) throws IOException {
        return start(
                launcher,
                "classify",
                "-m",
                model,
                broker.url(SOURCE).toString(),
                "--at-end",
                "--workers",
                "" + THREADS,
                "-o",
                broker.url(target).toString());
    }

    private Process passThrough(String target) throws IOException {
        return start(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                PassThrough.class.getName(),
                broker.address,
                SOURCE,
                target,
                "" + THREADS);
    }

    private static Process start(String... command) throws IOException {
        return new ProcessBuilder(command)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
    }

    private static void print(String name, List<Timing> timings) {
        System.out.printf(
                Locale.ROOT,
                "| %s | %,.0f | %.1f | %.1f |%n",
                name,
                median(timings, Timing::rate),
                median(timings, Timing::seconds),
                median(timings, Timing::processorSeconds));
    }

    private static double median(List<Timing> timings, ToDoubleFunction<Timing> figure) {
        return timings.stream().mapToDouble(figure).sorted().toArray()[timings.size() / 2];
    }

    private static double secondsSince(long startNs) {
        return (System.nanoTime() - startNs) / 1e9;
    }

    private interface Starter {
        Process start(String target) throws IOException;
    }
}
