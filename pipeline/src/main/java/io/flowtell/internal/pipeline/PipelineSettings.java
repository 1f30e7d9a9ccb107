package io.flowtell.internal.pipeline;

import io.flowtell.internal.ringbuffer.FlowHash;
import java.security.SecureRandom;

/**
 * How a pipeline runs. None of it changes a verdict, as long as the flows fit in the memory.
 *
 * @param workers threads beside the caller's, as far as the memory allows; with 0 the caller's does everything
 * @param memoryBytes the most memory for rings, flow tables, batches and scorers; less if the host or the cgroup has less to spare
 * @param batchSize how many flows are scored at once
 */
public record PipelineSettings(int workers, long memoryBytes, int batchSize, long hashSeed) {
    /** Holds about 2.5 million flows. */
    public static final long DEFAULT_MEMORY_BYTES = 512L << 20;

    /** Fills the widest scoring kernel, and keeps a batch in the processor's nearest caches. */
    public static final int DEFAULT_BATCH_SIZE = 256;

    /** One capture thread cannot feed more. */
    private static final int MAX_DEFAULT_WORKERS = 6;

    public PipelineSettings {
        if (workers < 0 || workers > FlowHash.SHARDS) {
            throw new IllegalArgumentException("the number of workers must be from 0 to " + FlowHash.SHARDS);
        }
        if (batchSize < 1) {
            throw new IllegalArgumentException("the batch size must be at least 1");
        }
    }

    /** For a {@link LivePipeline}, whose scheduler puts only as many workers to work as the load needs. */
    public static PipelineSettings liveDefaults() {
        return defaults().withWorkers(Math.min(Runtime.getRuntime().availableProcessors(), FlowHash.SHARDS));
    }

    /** With a fresh secret seed. */
    public static PipelineSettings defaults() {
        int processors = Runtime.getRuntime().availableProcessors();
        int workers = processors == 1 ? 0 : Math.min(processors, MAX_DEFAULT_WORKERS);
        return new PipelineSettings(workers, DEFAULT_MEMORY_BYTES, DEFAULT_BATCH_SIZE, new SecureRandom().nextLong());
    }

    public PipelineSettings withWorkers(int workers) {
        return new PipelineSettings(workers, memoryBytes, batchSize, hashSeed);
    }

    public PipelineSettings withMemoryBytes(long memoryBytes) {
        return new PipelineSettings(workers, memoryBytes, batchSize, hashSeed);
    }

    public PipelineSettings withBatchSize(int batchSize) {
        return new PipelineSettings(workers, memoryBytes, batchSize, hashSeed);
    }

    public PipelineSettings withHashSeed(long hashSeed) {
        return new PipelineSettings(workers, memoryBytes, batchSize, hashSeed);
    }
}
