package io.flowtell.internal.encoder;

import io.flowtell.benchmarks.Suite;
import io.flowtell.benchmarks.TableRig;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.training.FeatureSet;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Time a flow to encode every feature of a set; a trained model reads only those that its trees use. The suite is in
 * this package because only here can a batch be kept.
 */
@State(Scope.Thread)
public class EncodeBenchmark extends Suite {
    private static final int FLOWS = PipelineSettings.DEFAULT_BATCH_SIZE;

    /** Names of fields, joined by plus signs, over three packets. */
    @Param({"proto+size", "acdc"})
    public String fields;

    private MemoryBudget budget;
    private FlowBatch batch;
    private FeatureEncoder encoder;
    private float[][] columns;

    public EncodeBenchmark() {}

    @Setup
    public void gatherBatch() {
        List<Feature> features = FeatureSet.of(List.of(fields.split("\\+")), FeatureSet.USUAL_PACKETS)
                .features();
        PacketNeeds needs = PacketNeeds.of(features);
        budget = new MemoryBudget(2 * FlowBatch.bytes(FLOWS, needs, FlowRules.DEFAULT));
        batch = new FlowBatch(budget, FLOWS, needs, FlowRules.DEFAULT);
        encoder = new FeatureEncoder(features);
        columns = new float[features.size()][FLOWS];
        try (TableRig rig = new TableRig(needs, this::keep)) {
            rig.settle();
        }
        if (!batch.isFull()) {
            throw new IllegalStateException("the last batch has only " + batch.size() + " flows");
        }
    }

    @Benchmark
    @OperationsPerInvocation(FLOWS)
    public float[][] encode() {
        encoder.encode(batch, columns);
        return columns;
    }

    @TearDown
    public void close() {
        budget.close();
    }

    private void keep(FlowBatch latest) {
        batch.clear();
        for (int row = 0; row < latest.size(); row++) {
            batch.add(Slab.NONE, latest.flow(row), latest.firstPackets(row));
        }
    }
}
