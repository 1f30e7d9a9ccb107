package io.flowtell.internal.kafka;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.netflow.KafkaModule;
import io.flowtell.internal.pipeline.RecordClassifier;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * What the tasks of an instance share. Thread-safe.
 *
 * @param partitions of the source, and so of every topic between the steps
 * @param drainedMs for a source partition, a time before which all its messages have been read; see {@link DrainWatch}
 */
record Application(KafkaModule.Job job, int partitions, IntToLongFunction drainedMs, Counts counts, Brake brake) {
    Model model() {
        return job.model();
    }

    /** For each kind of state: merging and waiting records, and for windows also held flows, histories and their log. */
    long bytesForEachKind() {
        return Math.min(job.memoryBytes(), Runtime.getRuntime().maxMemory() / 2) / (model().readsWindows() ? 5 : 2);
    }

    /** Its verdicts are counted, and forwarded. */
    RecordClassifier newClassifier(Task task, long windowBytes) {
        VerdictNames names = new VerdictNames(model());
        VerdictSink writer = VerdictMessages.newWriter(
                names, job.verdicts().atEnd(), rows -> VerdictMessages.forEach(rows, task::forward));
        return new RecordClassifier(model(), names, windowBytes, VerdictSink.all(List.of(writer, counts)));
    }
}
