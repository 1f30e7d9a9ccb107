package io.flowtell.benchmarks;

import com.yahoo.labs.samoa.instances.Attribute;
import com.yahoo.labs.samoa.instances.DenseInstance;
import com.yahoo.labs.samoa.instances.Instance;
import com.yahoo.labs.samoa.instances.Instances;
import com.yahoo.labs.samoa.instances.InstancesHeader;
import io.flowtell.internal.online.OnlineMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import moa.classifiers.Classifier;
import moa.classifiers.lazy.kNN;
import moa.classifiers.meta.AdaptiveRandomForest;
import moa.classifiers.meta.OzaBag;
import moa.classifiers.trees.HoeffdingAdaptiveTree;
import moa.core.Utils;

/** MOA is under the GPL, so only the Maven profile {@code moa} compiles this. */
final class MoaLearner implements StreamLearner {
    @Override
    public IntUnaryOperator start(OnlineMethod method, int trees, RowStream stream) {
        List<Attribute> columns = new ArrayList<>();
        IntStream.range(0, stream.features()).forEach(feature -> columns.add(new Attribute("x" + feature)));
        columns.add(new Attribute(
                "label",
                IntStream.range(0, stream.labelCount())
                        .mapToObj(Integer::toString)
                        .toList()));
        InstancesHeader header = new InstancesHeader(new Instances(stream.name(), columns, 0));
        header.setClassIndex(stream.features());

        Instance[] rows = new Instance[stream.rows().size()];
        for (int row = 0; row < rows.length; row++) {
            float[] values = stream.rows().get(row);
            double label = stream.labels().get(row);
            rows[row] = new DenseInstance(
                    1,
                    IntStream.rangeClosed(0, values.length)
                            .mapToDouble(at -> at < values.length ? values[at] : label)
                            .toArray());
            rows[row].setDataset(header);
        }

        Classifier learner = switch (method) {
            case ARF -> new AdaptiveRandomForest();
            case HAT -> new HoeffdingAdaptiveTree();
            case OZABAG -> new OzaBag();
            case KNN -> new kNN();
        };
        learner.getOptions()
                .setViaCLIString(
                        (method.isEnsemble() ? "-s " + trees : "") + (method == OnlineMethod.ARF ? " -j 1" : ""));
        learner.setModelContext(header);
        learner.prepareForUse();
        return row -> {
            int predicted = Utils.maxIndex(learner.getVotesForInstance(rows[row]));
            learner.trainOnInstance(rows[row]);
            return predicted;
        };
    }
}
