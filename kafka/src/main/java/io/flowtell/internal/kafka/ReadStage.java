package io.flowtell.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.netflow.JsonRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Parses one source partition, and sends its records on by host pair. Their time is that of the messages, which only goes forward, and
 * never the records' own: an exporter with a wrong clock then affects only its own flows.
 */
final class ReadStage implements Stage {
    static final String BUNDLES = "bundles";
    static final String DEAD_LETTERS = "dead-letters";
    static final String ERROR_HEADER = "flowtell.error";
    static final String ORIGIN_HEADER = "flowtell.origin";

    private static final int BUNDLE_BYTES = 30_000;

    /** Under the megabyte that brokers and producers take by default. A compressed topic can hold larger messages. */
    private static final int MOST_LETTER_BYTES = 1_000_000;

    private final Application application;
    private final Task task;
    private final Outbox outbox;

    ReadStage(Application application, Task task) {
        if (task.partition() >= application.partitions()) {
            throw Topics.repartitioned(application.job().source());
        }
        this.application = application;
        this.task = task;
        outbox = new Outbox(
                task.partition(),
                application.partitions(),
                BUNDLE_BYTES,
                (key, value) -> task.context()
                        .forward(new Record<>(key, value, task.context().currentSystemTimeMs()), BUNDLES));
    }

    @Override
    public void take(Record<byte[], byte[]> message) {
        long timeMs = outbox.advance(task.context().currentStreamTimeMs());
        byte[] text = message.value();
        application.counts().add(ExportCounter.RECORDS);
        switch (text == null ? new JsonRecord.Bad("has no value") : JsonRecord.parse(text, 0, text.length)) {
            case JsonRecord.Direction(FlowRecord record, boolean guessedPackets) -> {
                if (guessedPackets) {
                    application.counts().add(ExportCounter.GUESSED_PACKETS);
                }
                send(new Parcel(timeMs, record, null, false));
            }
            case JsonRecord.Whole whole -> send(new Parcel(timeMs, whole.first(), whole.second(), true));
            case JsonRecord.Bad(String complaint) -> reject(message, complaint);
        }
    }

    @Override
    public boolean step() {
        outbox.advance(application.drainedMs().applyAsLong(task.partition()));
        return false;
    }

    @Override
    public void save() {
        outbox.flush();
    }

    @Override
    public void close() {}

    private void send(Parcel parcel) {
        outbox.add(parcel.hostPair(), parcel);
    }

    private void reject(Record<byte[], byte[]> message, String complaint) {
        application.counts().add(ExportCounter.BAD_RECORDS);
        boolean fits = sizeOf(message) <= MOST_LETTER_BYTES;
        RecordMetadata origin = task.context().recordMetadata().orElseThrow();
        Headers headers = fits ? new RecordHeaders(message.headers().toArray()) : new RecordHeaders();
        headers.add(ERROR_HEADER, ("it " + complaint + (fits ? "" : ", and is too large to copy")).getBytes(UTF_8));
        headers.add(ORIGIN_HEADER, (origin.topic() + "/" + origin.partition() + "/" + origin.offset()).getBytes(UTF_8));
        task.context()
                .forward(
                        new Record<>(
                                fits ? message.key() : null,
                                fits ? message.value() : null,
                                task.context().currentSystemTimeMs(),
                                headers),
                        DEAD_LETTERS);
    }

    private static long sizeOf(Record<byte[], byte[]> message) {
        long size = sizeOf(message.key()) + sizeOf(message.value());
        for (Header header : message.headers()) {
            size += sizeOf(header.key().getBytes(UTF_8)) + sizeOf(header.value());
        }
        return size;
    }

    /** With the most that its length can take. */
    private static long sizeOf(byte @Nullable [] field) {
        return 5L + (field == null ? 0 : field.length);
    }
}
