package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Lets time pass in a source partition that is quiet, but never in one that is only unread. Once the application has committed the
 * offset at which a partition ended at some moment, every message before that moment has been read.
 */
final class DrainWatch {
    /** How long a message may take from its timestamp to its partition. A later one counts as sent when it came. */
    private static final long GRACE_MS = 2000;

    private final Admin admin;
    private final String group;
    private final List<TopicPartition> partitions;
    private final AtomicLongArray drainedMs;

    /** The oldest that has not been reached, so that a busy partition reaches one too. */
    private final Map<TopicPartition, End> goals = new HashMap<>();

    private record End(long offset, long timeMs) {}

    DrainWatch(Admin admin, String group, String source, int count) {
        this.admin = admin;
        this.group = group;
        partitions = IntStream.range(0, count)
                .mapToObj(number -> new TopicPartition(source, number))
                .toList();
        drainedMs = new AtomicLongArray(count);
    }

    /** Any thread may ask. */
    long drainedMs(int partition) {
        return drainedMs.get(partition);
    }

    /** Asks the brokers. One thread calls it. */
    void look() throws ExecutionException, InterruptedException {
        long nowMs = System.currentTimeMillis();
        Map<TopicPartition, ListOffsetsResultInfo> ends = offsets(OffsetSpec.latest());
        Map<TopicPartition, ListOffsetsResultInfo> starts = offsets(OffsetSpec.earliest());
        Map<TopicPartition, OffsetAndMetadata> commits = admin.listConsumerGroupOffsets(group)
                .partitionsToOffsetAndMetadata()
                .get();
        for (TopicPartition partition : partitions) {
            OffsetAndMetadata commit = commits.get(partition);
            long read = Math.max(requireNonNull(starts.get(partition)).offset(), commit == null ? 0 : commit.offset());
            End latest = new End(requireNonNull(ends.get(partition)).offset(), nowMs);
            End goal = read >= latest.offset() ? latest : goals.computeIfAbsent(partition, _ -> latest);
            if (read >= goal.offset()) {
                drainedMs.set(partition.partition(), goal.timeMs() - GRACE_MS);
                goals.put(partition, latest);
            }
        }
    }

    private Map<TopicPartition, ListOffsetsResultInfo> offsets(OffsetSpec which)
            throws ExecutionException, InterruptedException {
        return admin.listOffsets(partitions.stream().collect(Collectors.toMap(partition -> partition, _ -> which)))
                .all()
                .get();
    }
}
