package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.MissingRule.NAN_LEFT;
import static io.flowtell.internal.inference.MissingRule.NAN_OR_ZERO_LEFT;
import static io.flowtell.internal.inference.MissingRule.NAN_OR_ZERO_RIGHT;
import static io.flowtell.internal.inference.MissingRule.NAN_RIGHT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.GaussianMixtures.Bell;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelFileTest {
    private static final int HEADER_BYTES = 16;

    private static final RecursiveComparisonConfiguration EXACTLY = RecursiveComparisonConfiguration.builder()
            .withComparatorForType(Double::compare, Double.class)
            .withComparatorForType(Float::compare, Float.class)
            .build();

    private static final List<Feature> FEATURES =
            List.of(new Feature(Field.PROTO, 0, 0), new Feature(Field.SIZE, 1, 0), new Feature(Field.TCP_WSIZE, 2, 15));

    private static final List<Tree> TREES = List.of(
            new Tree(
                    0,
                    List.of(new Tree.Split(0, 11.5f, NAN_LEFT, 1), new Tree.Split(1, -500, NAN_OR_ZERO_LEFT, 1)),
                    new float[] {-1, 0, 3}),
            new Tree(
                    1,
                    List.of(new Tree.Split(1, 100, NAN_OR_ZERO_RIGHT, 2), new Tree.Split(2, 0.5f, NAN_RIGHT, 1)),
                    new float[] {0.5f, 1.5f, -2}),
            new Tree(1, List.of(), new float[] {0.5f}));

    private static final GaussianMixtures MIXTURES = new GaussianMixtures(
            List.of(new GaussianMixtures.Axis(-1, true)),
            List.of(
                    List.of(new Component(0.25f, List.of(new Bell(0.5f, 2, 1)))),
                    List.of(
                            new Component(0.5f, List.of(new Bell(0.5f, 4, 1))),
                            new Component(0.25f, List.of(new Bell(0.75f, 20, 4))))));

    private static final Familiarity FAMILIARITY = new Familiarity(
            List.of(new Axis(new Feature(Field.SIZE, 0, 0), 1, false), new Axis(FEATURES.getFirst(), 1000, false)),
            List.of(
                    new Prototypes(2, new float[] {40, 17_000, 300, 17_000}, new float[] {0.5f, 1, 4, 1}),
                    new Prototypes(2, new float[] {517, 6000}, new float[] {1, 1})),
            List.of(2f, 0f));

    /** What version1.model holds. That file stands for users' models, so it is never written again. */
    private static final Model MODEL = new Model(
            List.of("dns", "vidéo"),
            new FlowRules(
                    Duration.ofSeconds(200),
                    Duration.ofSeconds(50),
                    Duration.ofMinutes(9),
                    Duration.ofMillis(1500),
                    12,
                    new DecodeRules(true, false)),
            true,
            List.of(
                    new Classifier(
                            "tiny",
                            FEATURES,
                            new TreeEnsemble(2, 3, TREES),
                            0.8,
                            new Calibration(new float[] {0.5f, 1}, new float[] {0.25f, 0.75f}),
                            FAMILIARITY,
                            null),
                    new Classifier("other", FEATURES, new TreeEnsemble(2, 3, TREES.subList(1, 3)), 0.81),
                    new Classifier("first", FEATURES.subList(0, 2), new TreeEnsemble(2, 2, TREES.subList(0, 1)), 0.6),
                    new Classifier("gmm", List.of(new Feature(Field.GAP, 1, 0)), MIXTURES, 0.5)
                            .withClusters(new Clusters(
                                    Clusters.Kind.FLOW_CLASSES,
                                    List.of(new Axis(new Feature(Field.GAP, 1, 0), 0.5f, true)),
                                    List.of(
                                            List.of(
                                                    new Clusters.Cluster("slow", 5, List.of(4f)),
                                                    new Clusters.Cluster("2", 3, List.of(1.25f))),
                                            List.of(new Clusters.Cluster("1", 1, List.of(9f)))),
                                    3))),
            new Validation(
                    "9 flows",
                    List.of(
                            new Validation.Importance(Field.SIZE, 0.25),
                            new Validation.Importance(Field.STATISTIC, "tx_bytes", -0.01, 0.5)),
                    List.of(new Validation.Candidate("tiny", List.of("proto", "size"), 3, 4, 0.9, 0.8, 0.7, 25)),
                    List.of(new Validation.ClassScore(8, 2, 0.75), new Validation.ClassScore(1, 1, Double.NaN)),
                    List.of("A note."),
                    new Provenance(
                            List.of("A shortcut."),
                            List.of(-3L, 9L),
                            Map.of(Provenance.ANY_SERVICE, 1, Provenance.service(17, 53), 0),
                            List.of(Provenance.service(6, 443)))));

    @TempDir
    Path folder;

    @Test
    void readsWhatItWrote() throws IOException {
        ModelFile.write(MODEL, folder.resolve("model"));

        assertThat(ModelFile.read(folder.resolve("model")))
                .usingRecursiveComparison(EXACTLY)
                .isEqualTo(MODEL);
    }

    @Test
    void readsTheVotingTreesThatItWrote() throws IOException {
        Tree tree = Tree.voting(TREES.getFirst().splits(), new int[] {1, 0, 1}, new float[] {3, 1, 2});
        Classifier voting = new Classifier("voting", FEATURES, new TreeEnsemble(2, 3, List.of(tree)), 0.9);
        Model model = new Model(MODEL.labels(), MODEL.rules(), true, List.of(voting, MODEL.best()), MODEL.validation());
        ModelFile.write(model, folder.resolve("model"));

        assertThat(ModelFile.read(folder.resolve("model")))
                .usingRecursiveComparison(EXACTLY)
                .isEqualTo(model);
    }

    @Test
    void aVersionOneFileKeepsItsMeaningAndItsVerdicts() throws IOException {
        Model model = read(versionOne());
        assertThat(model).usingRecursiveComparison(EXACTLY).isEqualTo(MODEL);

        Scorer scorer = model.best().predictor().newScorer(4);
        scorer.features()[0] = new float[] {17, 6, 17, 17};
        scorer.features()[1] = new float[] {-80, -1400, 0, -500};
        scorer.features()[2] = new float[] {-1, 1, -1, Float.NaN};
        scorer.score(4);

        assertThat(IntStream.range(0, 4).mapToObj(row -> model.labels().get(scorer.bestClass(row))))
                .containsExactly("dns", "vidéo", "dns", "vidéo");
        // The logistic function of the leads 2, 3, 1.5 and 2.
        assertThat(IntStream.range(0, 4)
                        .mapToDouble(row -> scorer.confidence(row))
                        .toArray())
                .containsExactly(new double[] {0.8808, 0.9526, 0.8176, 0.8808}, within(1e-4));
    }

    @Test
    void aVersionOneFileKeepsItsUnknownFlowsAndItsConfidences() throws IOException {
        Judge judge = new Judge(read(versionOne()).best(), 5);
        // The trees say dns each time. The first size is 0, 1, 2 and 7 octaves from its nearest point.
        float[][] inputs = {{17, 17, 17, 17, 50}, {-80, -80, -80, -80, -80}, {-1, -1, -1, -1, -1}, {40, 41, 43, 427, 40}
        };
        for (int input = 0; input < inputs.length; input++) {
            System.arraycopy(inputs[input], 0, judge.columns()[input], 0, 5);
        }
        judge.score(5);

        assertThat(IntStream.range(0, 5).map(judge::verdict))
                .containsExactly(0, 0, Judge.UNFAMILIAR, 0, Judge.UNFAMILIAR);
        assertThat(judge.confidence(0)).isCloseTo(0.8808f - 0.25f, within(1e-4f));
    }

    @Test
    void aVersionOneMixtureKeepsItsVerdicts() throws IOException {
        Scorer scorer = read(versionOne()).only("gmm").best().predictor().newScorer(2);
        scorer.features()[0] = new float[] {3, -1};
        scorer.score(2);

        // 3 lies on the first mean, two deviations from the second: 1 to 2 / e². Absence has the odds 2 to 4 + 1.
        assertThat(List.of(scorer.bestClass(0), scorer.bestClass(1))).containsExactly(0, 1);
        assertThat(new float[] {scorer.confidence(0), scorer.confidence(1)})
                .containsExactly(new float[] {0.7870f, 0.7143f}, within(1e-4f));
    }

    @Test
    void aClassifierOfAnothersFirstTreesSharesThem() throws IOException {
        ModelFile.write(MODEL, folder.resolve("model"));
        Model model = ModelFile.read(folder.resolve("model"));

        assertThat(((TreeEnsemble) model.only("first").best().predictor())
                        .trees()
                        .getFirst())
                .isSameAs(((TreeEnsemble) model.best().predictor()).trees().getFirst());
    }

    @Test
    void refusesMoreClassifiersThanAPoolMayHaveBeforeReadingThem() throws IOException {
        byte[] body = body();
        int countAt = new String(body, ISO_8859_1).indexOf("tiny") - 2 * Integer.BYTES;
        ByteBuffer.wrap(body).putInt(countAt, Model.MAX_CLASSIFIERS + 1);

        assertRefused(sealed(1, body), "too many classifiers");
    }

    @Test
    void onlyTheFirstClassifierMayBeOutOfOrder() {
        List<Classifier> reversed = MODEL.classifiers().reversed();

        assertThatThrownBy(() -> new Model(MODEL.labels(), MODEL.rules(), true, reversed, MODEL.validation()))
                .hasMessageContaining("out of order");
    }

    @Test
    void refusesEveryTruncationAndTrailingBytes() throws IOException {
        byte[] whole = versionOne();
        for (int length = 0; length < whole.length + 3; length++) {
            if (length != whole.length) {
                assertRefused(Arrays.copyOf(whole, length), length < 8 ? "not a Flowtell model" : "damaged");
            }
        }
    }

    @Test
    void refusesACorruptionOfAnyByte() throws IOException {
        byte[] whole = versionOne();
        for (int at = 0; at < whole.length; at++) {
            for (int flip : new int[] {1, 16, 128, 255}) {
                byte[] corrupt = whole.clone();
                corrupt[at] = (byte) (corrupt[at] ^ flip);
                assertRefused(corrupt, at < 8 ? "not a Flowtell model" : "damaged");
            }
        }
    }

    @Test
    void asksForAnUpgradeToReadANewerVersion() {
        assertRefused(sealed(ModelFile.VERSION + 1, new byte[] {1, 2, 3}), "upgrade Flowtell");
    }

    @Test
    void keepsTheNameOfAnUnknownFieldOnOneLine() throws IOException {
        byte[] body = new String(body(), ISO_8859_1).replace("proto", "pr\nto").getBytes(ISO_8859_1);

        assertRefused(sealed(1, body), "no field");
    }

    @Property(tries = 1500, seed = "1")
    void aWrongBodyWithARightChecksumIsRefusedOrScores(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        ByteBuffer body = ByteBuffer.wrap(body());
        int[] words = {-1, 0, 1, 2, 3, 4, 20, 100, 1 << 24, 1 << 28, 0x7FC00000, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
            int at = random.nextInt(body.capacity() - Integer.BYTES);
            if (random.nextBoolean()) {
                body.putInt(at, words[random.nextInt(words.length)]);
            } else {
                body.put(at, (byte) random.nextInt(random.nextBoolean() ? 5 : 256));
            }
        }
        int length = random.nextInt(5) == 0 ? random.nextInt(body.capacity() + 9) : body.capacity();
        byte[] file = sealed(1, Arrays.copyOf(body.array(), length));
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        long allocatedBefore = threads.getCurrentThreadAllocatedBytes();

        try {
            for (Classifier classifier : read(file).classifiers()) {
                Scorer scorer = classifier.predictor().newScorer(8);
                scorer.score(8);
                assertThat(scorer.confidence(0)).isBetween(0f, 1f);
            }
        } catch (ModelException e) {
            assertThat(e.getMessage()).contains("damaged").hasLineCount(1);
        }

        // Leaves room for loading classes in the first try.
        assertThat(threads.getCurrentThreadAllocatedBytes() - allocatedBefore).isLessThan(12 << 20);
    }

    @Test
    void replacesAFileInOneStepAndKeepsItsModeAndLinks() throws IOException {
        Path file = Files.writeString(folder.resolve("model"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        Path link = Files.createSymbolicLink(folder.resolve("current"), file);

        try (InputStream earlierReader = Files.newInputStream(file)) {
            ModelFile.write(MODEL, link);
            assertThat(earlierReader).hasContent("old");
        }

        assertThat(ModelFile.read(file).best().name()).isEqualTo("tiny");
        assertThat(link).isSymbolicLink();
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("model", "current");
    }

    @Test
    void aFailedWriteLeavesNoTemporaryFile() {
        Path nameTooLong = folder.resolve("m".repeat(300));

        assertThatThrownBy(() -> ModelFile.write(MODEL, nameTooLong)).isInstanceOf(IOException.class);
        assertThat(folder).isEmptyDirectory();
    }

    private static void assertRefused(byte[] file, String reason) {
        assertThatThrownBy(() -> read(file))
                .isInstanceOf(ModelException.class)
                .message()
                .contains(reason)
                .hasLineCount(1);
    }

    private static Model read(byte[] bytes) throws IOException {
        Path file = Files.createTempFile("flowtell", ".model");
        try {
            return ModelFile.read(Files.write(file, bytes));
        } finally {
            Files.delete(file);
        }
    }

    private static byte[] versionOne() throws IOException {
        try (InputStream in = ModelFileTest.class.getResourceAsStream("version1.model")) {
            return in.readAllBytes();
        }
    }

    private static byte[] body() throws IOException {
        byte[] file = versionOne();
        return Arrays.copyOfRange(file, HEADER_BYTES, file.length - Integer.BYTES);
    }

    private static byte[] sealed(int version, byte[] body) {
        byte[] file = new byte[HEADER_BYTES + body.length + Integer.BYTES];
        ByteBuffer bytes = ByteBuffer.wrap(file).put("FLOWTELL".getBytes(ISO_8859_1));
        bytes.putInt(version).putInt(body.length).put(body);
        CRC32C checksum = new CRC32C();
        checksum.update(file, 0, bytes.position());
        bytes.putInt((int) checksum.getValue());
        return file;
    }
}
