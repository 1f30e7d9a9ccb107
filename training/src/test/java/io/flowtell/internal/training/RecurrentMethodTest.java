package io.flowtell.internal.training;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.RecurrentNetwork;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.inference.Scaling;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecurrentMethodTest {
    private static final FeatureSet X = RecordFeatures.of(List.of("x"));

    private final RecordingTrainer trainer = new RecordingTrainer();

    @TempDir
    Path folder;

    @Test
    void learnsFromWindowsOfTheTrainingPartAloneOldestFirst() throws IOException {
        // One client, whose flow i has the value i.
        Model model = train(clientTable(100, i -> i + "," + (i < 40 ? "a" : "b")), 5, 1);

        Set<List<Integer>> windows = new HashSet<>();
        trainer.sequences(0).forEach(sequence -> windows.add(unscaled(model, sequence)));
        // Of a, 0 to 27 are learnt, and of b, 40 to 81.
        assertThat(windows).contains(List.of(0), List.of(0, 1, 2), List.of(23, 24, 25, 26, 27));
        assertThat(windows.stream().flatMap(List::stream)).allMatch(flow -> flow < 28 || (flow >= 40 && flow < 82));
        assertThat(windows)
                .filteredOn(window -> window.getLast() >= 40 && window.getLast() < 44)
                .isNotEmpty()
                .allMatch(window -> window.getFirst() == 40);
        double mean = IntStream.concat(IntStream.range(0, 28), IntStream.range(40, 82))
                .mapToDouble(Math::log1p)
                .average()
                .orElseThrow();
        assertThat((double) scaling(model).mean()).isCloseTo(mean, within(1e-5));
        assertThat(trainer.shapes)
                .containsExactly(new NetworkTrainer.Shape(RecurrentWeights.Cell.GRU, false, 1, 64, 2));
    }

    @Test
    void noWindowHoldsAFlowOfAnotherPartButUnlabelledOnesStay() throws IOException {
        Random random = new Random(1);
        LabelledData table =
                clientTable(400, i -> i + "," + List.of("a", "b", "c", "").get(i < 100 ? 0 : random.nextInt(4)));
        RecurrentMethod method = method(20, 1);
        Dataset data = Trainer.gather(table, method, TrainingSettings.DEFAULT, new ArrayList<>(), Progress.NONE);
        ThreeParts parts = method.holdOut(data, false, 1);

        for (Dataset part : List.of(parts.training(0), parts.validation(), parts.heldOut(0))) {
            Set<Float> others = own(data);
            others.removeAll(own(part));
            for (Example flow : part.examples()) {
                for (int back = 0; back < 20; back++) {
                    float expected = flow.value(0) - back;
                    boolean cut = expected < 0
                            || others.contains(expected)
                            || (back > 0 && Float.isNaN(flow.value(back - 1)));
                    assertThat(Float.valueOf(flow.value(back))).isEqualTo(Float.valueOf(cut ? Float.NaN : expected));
                }
            }
        }
    }

    @Test
    void windowsOfCapturesAreMaskedToo() throws IOException {
        for (String label : List.of("a", "b")) {
            Conversation[] flows = IntStream.range(0, 40)
                    .mapToObj(i -> Conversation.udp("192.0.2.1:" + (4000 + i), "192.0.2.2:53")
                            .at(Conversation.START_NS + i * 1_000_000_000L)
                            .data(100 + i))
                    .toArray(Conversation[]::new);
            Files.write(
                    Files.createDirectory(folder.resolve(label)).resolve("1.pcap"),
                    Captures.pcap(Traffic.interleave(flows)));
        }
        RecurrentMethod method = new RecurrentMethod(
                RecurrentMethod.Network.GRU, RecordFeatures.of(List.of("counters")), 4, 1, () -> trainer);
        Dataset data = Trainer.gather(
                LabelledCaptures.byFolder(List.of(folder), Progress.NONE),
                method,
                TrainingSettings.DEFAULT,
                new ArrayList<>(),
                Progress.NONE);

        assertThat(method.holdOut(data, false, 1).heldOut(0).byLabel().getFirst())
                .map(flow -> flow.values().steps())
                .containsExactly(1, 2, 3, 4, 4, 4);
    }

    @Test
    void balancesEachEpochAndATinyClassStarvesNoOther() throws IOException {
        train(clientTable(1104, i -> i + "," + (i < 1000 ? "large" : i < 1100 ? "small" : "tiny")), 1, 2);

        // 700, 70 and 2 flows are learnt from.
        assertThat(trainer.sequences(0).stream().collect(Collectors.groupingBy(Sequence::label, Collectors.counting())))
                .isEqualTo(Map.of(0, 258L, 1, 258L, 2, 20L));
        assertThat(trainer.epochs.getFirst())
                .allMatch(batch -> batch.size() <= 16)
                .hasSize(34);
        assertThat(IntStream.of(0, 1)
                        .boxed()
                        .flatMap(epoch -> trainer.sequences(epoch).stream())
                        .filter(sequence -> sequence.label() == 0)
                        .map(sequence -> sequence.values()[0])
                        .distinct())
                .hasSizeGreaterThan(350);
    }

    @Test
    void keepsTheEpochThatValidatesBestAndScoresTheTestPart() throws IOException {
        trainer.isGood = epoch -> epoch == 2;
        // The test part of b looks like a.
        Model model =
                train(clientTable(200, i -> (i % 2 == 0 || i >= 170 ? 1 : 1000) + (i % 2 == 0 ? ",a" : ",b")), 1, 3);

        assertThat(model.validation().notes())
                .anyMatch(
                        note -> note.startsWith("Kept epoch 2 of 3")
                                && note.endsWith(
                                        "1.000 on the training part (140 flows), 1.000 on the validation part (30) and 0.500 on the test part (30)."));
        assertThat(model.validation().candidates().getFirst().accuracy()).isEqualTo(0.5);
        assertThat(model.rules()).isEqualTo(FlowRules.FOR_WINDOWS);
    }

    @Test
    void missingValuesTakeTheMeanAndAreCounted() throws IOException {
        Model model =
                train(clientTable(100, i -> (i == 3 ? "" : i == 60 ? "Infinity" : i) + (i < 50 ? ",a" : ",b")), 1, 1);

        assertThat(trainer.sequences(0))
                .filteredOn(sequence -> sequence.values()[0] == 0)
                .hasSize(2);
        assertThat(model.validation().notes())
                .contains("Missing values, which were given the training part's mean: 2.");
    }

    @Test
    void theSameSeedGivesTheSameBatches() throws IOException {
        LabelledData table = clientTable(100, i -> i + (i % 2 == 0 ? ",a" : ",b"));
        for (long seed : new long[] {1, 1, 2}) {
            Trainer.train(table, method(3, 1), new TrainingSettings(DecodeRules.DEFAULT, 0, seed), Progress.NONE);
        }

        assertThat(trainer.epochs.get(0))
                .usingRecursiveComparison()
                .isEqualTo(trainer.epochs.get(1))
                .isNotEqualTo(trainer.epochs.get(2));
    }

    @Test
    void aSortedTableInRowOrderIsCalledOutAndAMixedOneIsNot() throws IOException {
        LabelledTables sorted = table("sorted.csv", "x,label", 100, i -> i + (i < 50 ? ",a" : ",b"));
        LabelledTables mixed = table("mixed.csv", "x,label", 100, i -> i + (i % 10 == 0 ? ",a" : ",b"));
        Predicate<String> caution = note -> note.startsWith("The rows are sorted by class: 99.0%");

        Model model = train(sorted.inRowOrder(), 4, 1);

        assertThat(model.validation().notes()).anyMatch(caution);
        assertThat(Evaluation.of(model, sorted.inRowOrder(), Progress.NONE).shortcuts())
                .anyMatch(caution);
        assertThat(Evaluation.of(model, mixed.inRowOrder(), Progress.NONE).shortcuts())
                .noneMatch(note -> note.contains("sorted"));
        assertThat(train(sorted.inRowOrder(), 1, 1).validation().notes()).noneMatch(caution);
        assertThatThrownBy(() -> train(sorted, 4, 1)).hasMessageContaining("--row-order");
    }

    @Test
    void clientsThatNeverMixLabelsAreCalledOut() throws IOException {
        String header = "Timestamp,Dst IP,Src IP,x,label";
        IntFunction<String> start =
                i -> Instant.ofEpochSecond(1_700_000_000 + i) + ",192.0.2.9,192.0.2." + i % 2 + "," + i;
        LabelledTables unmixed = table("unmixed.csv", header, 100, i -> start.apply(i) + (i % 2 == 0 ? ",a" : ",b"));
        LabelledTables bursts = table("bursts.csv", header, 100, i -> start.apply(i) + (i % 40 < 20 ? ",a" : ",b"));
        Predicate<String> caution = note -> note.startsWith("Clients keep to one label");

        Model model = train(unmixed, 4, 1);

        assertThat(model.validation().notes()).anyMatch(caution);
        assertThat(Evaluation.of(model, unmixed, Progress.NONE).shortcuts()).anyMatch(caution);
        assertThat(Evaluation.of(model, bursts, Progress.NONE).shortcuts()).noneMatch(caution);
        assertThat(train(unmixed, 1, 1).validation().notes()).noneMatch(caution);
    }

    @Test
    void aTableGivesWhicheverCountersItHas() throws IOException {
        LabelledTables table = table(
                "t.csv", "Flow Bytes/s,other,Flow Duration,label", 40, i -> i + ",1," + i + (i < 20 ? ",a" : ",b"));

        Model model = Trainer.train(
                table,
                new RecurrentMethod(RecurrentMethod.Network.GRU, table.counters(), 1, 1, () -> trainer),
                TrainingSettings.DEFAULT,
                Progress.NONE);

        assertThat(model.validation().notes())
                .contains(
                        "In place of the five usual features, it reads what the table has: flow_duration, flow_bytes_s.");
        String cic =
                "Flow Duration,Flow Bytes/s,Tot Fwd Pkts,Tot Bwd Pkts,TotLen Fwd Pkts,TotLen Bwd Pkts,Fwd Header Len,Bwd Header Len,Label";
        assertThat(table("cic.csv", cic, 2, _ -> "1,".repeat(8) + "a")
                        .counters()
                        .features())
                .as("what flow records give too")
                .map(Feature::statistic)
                .containsExactly("flow_duration", "ip_bytes_s");
        assertThatThrownBy(table("none.csv", "x,label", 2, _ -> "1,a")::counters)
                .hasMessageContaining("--features");
    }

    @Test
    void refusesDataThatLeavesNothingToValidateOn() {
        assertThatThrownBy(() -> train(clientTable(4, i -> i + (i < 2 ? ",a" : ",b")), 2, 1))
                .hasMessageContaining("at least 3 flows");
    }

    @Test
    void ranksStatisticsByTheBitsThatTheyExplain() throws IOException {
        LabelledTables table =
                table("t.csv", "none,half,all,label", 400, i -> i / 4 + "," + i % 2 + "," + i % 4 + ",c" + i % 4);
        FeatureSet set = RecordFeatures.of(List.of("none", "half", "all"));

        List<MutualInformation.Rank> ranking = MutualInformation.rank(
                table,
                new RecurrentMethod(RecurrentMethod.Network.GRU, set, 115, 1, () -> trainer),
                TrainingSettings.DEFAULT,
                Progress.NONE);

        assertThat(ranking)
                .map(rank -> String.format(Locale.ROOT, "%s %.3f", rank.statistic(), rank.bits()))
                .containsExactly("all 2.000", "half 1.000", "none 0.000");
    }

    private RecurrentMethod method(int length, int epochs) {
        return new RecurrentMethod(RecurrentMethod.Network.GRU, X, length, epochs, () -> trainer);
    }

    private Model train(LabelledData data, int length, int epochs) throws IOException {
        return Trainer.train(data, method(length, epochs), TrainingSettings.DEFAULT, Progress.NONE);
    }

    /** One client's flows, a second apart, from each one's value and label. */
    private LabelledTables clientTable(int rows, IntFunction<String> row) throws IOException {
        return table(
                "client.csv",
                "Src IP,Dst IP,Timestamp,x,label",
                rows,
                i -> "192.0.2.1,192.0.2.2," + Instant.ofEpochSecond(1_700_000_000 + i) + "," + row.apply(i));
    }

    private LabelledTables table(String name, String header, int rows, IntFunction<String> row) throws IOException {
        Path file = Files.write(
                folder.resolve(name),
                Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row))
                        .toList());
        return requireNonNull(LabelledTables.find(List.of(file)));
    }

    private static Set<Float> own(Dataset data) {
        return data.examples().stream().map(flow -> flow.value(0)).collect(Collectors.toCollection(HashSet::new));
    }

    private static Scaling scaling(Model model) {
        return ((RecurrentNetwork) model.best().predictor()).scalings().getFirst();
    }

    private static List<Integer> unscaled(Model model, Sequence sequence) {
        Scaling scaling = scaling(model);
        float gain = new Whitening(List.of(new float[] {1})).apply(new float[] {1})[0];
        return IntStream.range(0, sequence.values().length)
                .mapToObj(step -> (int)
                        Math.round(Math.expm1(sequence.values()[step] / gain * scaling.deviation() + scaling.mean())))
                .toList();
    }
}
