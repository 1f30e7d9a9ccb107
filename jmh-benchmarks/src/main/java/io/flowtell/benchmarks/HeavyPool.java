package io.flowtell.benchmarks;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.pipeline.PipelineSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Makes a pool dear without changing its labels, so that scoring is what limits the rate. */
final class HeavyPool {
    static final double BEST_NS_PER_FLOW = 20_000;

    private static final int BATCH = PipelineSettings.DEFAULT_BATCH_SIZE;

    private HeavyPool() {}

    /** The estimated costs fall by equal factors, from {@link #BEST_NS_PER_FLOW} to the last member's own. */
    static Model of(Model model) {
        List<Classifier> members = model.classifiers();
        double span = members.getLast().estimateNs(BATCH) / BATCH / BEST_NS_PER_FLOW;
        List<Classifier> heavy = new ArrayList<>();
        for (Classifier member : members) {
            double wantedNs =
                    BEST_NS_PER_FLOW * Math.pow(span, (double) heavy.size() / Math.max(1, members.size() - 1));
            heavy.add(repeated(member, (int) Math.max(1, Math.round(wantedNs / nsPerFlow(member)))));
        }
        return new Model(model.labels(), model.rules(), model.knowsPartialFlows(), heavy, model.validation());
    }

    /** Of the trees alone, since nothing else is repeated. */
    private static double nsPerFlow(Classifier member) {
        return (repeated(member, 2).estimateNs(BATCH) - member.estimateNs(BATCH)) / BATCH;
    }

    private static Classifier repeated(Classifier member, int times) {
        if (!(member.predictor() instanceof TreeEnsemble ensemble)) {
            throw new IllegalArgumentException("the ramp needs a model of trees");
        }
        List<Tree> trees = new ArrayList<>();
        for (Tree tree : ensemble.trees()) {
            float[] leaves = tree.leafValues();
            for (int leaf = 0; leaf < leaves.length; leaf++) {
                leaves[leaf] /= (float) times;
            }
            trees.addAll(Collections.nCopies(times, new Tree(tree.classIndex(), tree.splits(), leaves)));
        }
        return new Classifier(
                member.name(),
                member.features(),
                new TreeEnsemble(ensemble.classCount(), ensemble.featureCount(), trees),
                member.f1(),
                member.calibration(),
                member.familiarity(),
                member.clusters());
    }
}
