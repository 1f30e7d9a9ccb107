package io.flowtell.cli;

import static io.flowtell.cli.MethodOptions.require;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.learning.Student;
import io.flowtell.internal.online.LearnerSettings;
import io.flowtell.internal.online.OnlineMethod;
import io.flowtell.internal.training.FeatureSet;
import io.flowtell.internal.training.LabelledTables;
import io.flowtell.internal.training.RecordFeatures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which learner follows a stream, and from which features. The methods throw {@link IllegalArgumentException} for what does not fit. */
final class StudentOptions {
    @Option(
            names = "--method",
            paramLabel = "arf|hat|ozabag|knn",
            description =
                    "Adaptive Random Forest (default), Hoeffding Adaptive Tree, online bagging, or nearest neighbours.")
    private @Nullable String methodName;

    @Option(names = "--trees", paramLabel = "N", description = "For arf and ozabag: the trees (default: 10).")
    private @Nullable Integer trees;

    @Option(
            names = "--features",
            paramLabel = "FIELD",
            split = ",",
            description =
                    "Fields, sets or columns, as for train (default: proto,partial,size; for flow records, netflow; for a table, its columns).")
    private @Nullable List<String> fields;

    @Option(names = "--packets", paramLabel = "N", description = "Read this many packets of a flow (default: 3).")
    private @Nullable Integer packets;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Fixes every random choice, such as the order of captures in label folders (default: 1).")
    private @Nullable Long seed;

    /** One that knows nothing. */
    Student create(LearnSource source) throws IOException {
        return new Student(settingsOr(LearnerSettings.DEFAULT), features(source), source.byNames());
    }

    /**
     * Refuses options and data that contradict a checkpoint's student.
     *
     * @param source null if nothing is to be read
     */
    void checkAgainst(Student student, @Nullable LearnSource source, Path file) throws IOException {
        LearnerSettings kept = student.settings();
        LearnerSettings asked = settingsOr(kept);
        String made = file + " was made with ";
        String remedy = "; leave the option out, or name a new checkpoint";
        require(
                asked.method() == kept.method(),
                made + "--method " + kept.method().id() + remedy);
        require(
                asked.trees() == kept.trees() || !kept.method().isEnsemble(),
                made + "--trees " + kept.trees() + remedy);
        require(asked.seed() == kept.seed(), made + "--seed " + kept.seed() + remedy);
        if (asked().isGiven()) {
            require(source != null, "--features and --packets need a SOURCE; leave them out");
            require(
                    Set.copyOf(features(requireNonNull(source))).equals(Set.copyOf(student.features())),
                    made + "other features; leave out --features and --packets, or name a new checkpoint");
        }
        if (source != null) {
            source.requireFeatures(student.features(), file.toString());
            require(
                    source.byNames() == student.byNames(),
                    made + (student.byNames() ? "server names as labels" : "labels from folders or tables")
                            + "; label this source likewise, or name a new checkpoint");
        }
    }

    /** Whether the number of trees was given to a learner that has no use for it. */
    boolean ignoresTrees(Student student) {
        return trees != null && !student.settings().method().isEnsemble();
    }

    private AskedFeatures asked() {
        return new AskedFeatures(fields, packets);
    }

    private List<Feature> features(LearnSource source) throws IOException {
        if (fields == null && source.files() instanceof LabelledTables tables) {
            CaptureInput first = tables.inputs().getFirst();
            require(
                    !first.isStream(),
                    first.name() + " is a pipe, which can be read only once; name its columns with --features");
        }
        FeatureSet set = source.hasFlowRecords()
                ? asked().statistics(source.files(), RecordFeatures.TWO_PHASE)
                : asked().candidates(source.files()).getFirst();
        require(
                !set.features().isEmpty(),
                "the table has no column of numbers to learn from; name some with --features");
        source.requireFeatures(set.features(), "--features");
        return set.features();
    }

    private LearnerSettings settingsOr(LearnerSettings others) {
        return new LearnerSettings(
                methodName == null ? others.method() : method(methodName),
                requireNonNullElse(trees, others.trees()),
                requireNonNullElse(seed, others.seed()));
    }

    private static OnlineMethod method(String name) {
        return Arrays.stream(OnlineMethod.values())
                .filter(method -> method.id().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("there is no method '" + name + "'; use arf, hat, ozabag or knn"));
    }
}
