package io.flowtell.benchmarks;

import io.flowtell.internal.inference.RecurrentWeights;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A recurrent network with random weights, as another library runs it on the calling thread. */
public interface NetworkPeer extends AutoCloseable {
    RecurrentWeights weights();

    /**
     * Makes the library's input once, and names its ways to score that. Each gives probabilities, {@code [window][class]}.
     *
     * @param windows of one length, each {@code [step][input]} from the oldest step
     */
    Map<String, Supplier<float[]>> ways(List<float[]> windows);

    @Override
    void close();
}
