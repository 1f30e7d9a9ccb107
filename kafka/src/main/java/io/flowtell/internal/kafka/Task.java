package io.flowtell.internal.kafka;

import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** What a {@link Stage} needs of Kafka Streams. */
record Task(ProcessorContext<byte[], byte[]> context, Share share) {
    int partition() {
        return context.taskId().partition();
    }

    KeyValueStore<Bytes, byte[]> store(String name) {
        return context.getStateStore(name);
    }

    void forward(byte @Nullable [] key, byte[] value) {
        context.forward(new Record<>(key, value, context.currentSystemTimeMs()));
    }
}
