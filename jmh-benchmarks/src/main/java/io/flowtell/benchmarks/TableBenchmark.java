package io.flowtell.benchmarks;

import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.training.FeatureSet;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Time a packet of {@link SyntheticTraffic} in a full flow table: look-up, new flows, batching and making room. */
@State(Scope.Thread)
public class TableBenchmark extends Suite {
    private final TableRig rig = new TableRig(new PacketNeeds(0, FeatureSet.USUAL_PACKETS), _ -> {});

    public TableBenchmark() {}

    @Setup
    public void fillTable() {
        rig.run(SyntheticTraffic.PACKETS_TO_FILL_TABLE);
    }

    /** An invocation takes hundreds of microseconds, so timing each one separately adds nothing that shows. */
    @Setup(Level.Invocation)
    public void fillRing() {
        rig.fillRing();
    }

    @Benchmark
    @OperationsPerInvocation(TableRig.PACKETS_PER_TURN)
    public void follow() {
        rig.drainRing();
    }

    @TearDown
    public void close() {
        rig.close();
    }
}
