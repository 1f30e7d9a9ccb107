package io.flowtell.internal.kafka;

import io.flowtell.internal.netflow.KafkaModule;
import io.flowtell.internal.netflow.KafkaUrl;
import io.flowtell.internal.pipeline.Statistics;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** One instance of the application. The thread that runs it keeps the {@link DrainWatch}. */
final class StreamsInstance implements KafkaModule.Instance {
    private static final long LEAST_BYTES = 1 << 20;
    private static final long LOOK_MS = 500;

    private final KafkaModule.Job job;
    private final ClientSettings settings;
    private final Consumer<String> log;
    private final String id;
    private final KafkaUrl source;
    private final Counts counts = new Counts();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile @Nullable Admin admin;
    private volatile @Nullable Throwable failure;

    StreamsInstance(KafkaModule.Job job, ClientSettings settings, Consumer<String> log) {
        if (job.memoryBytes() < LEAST_BYTES) {
            throw new IllegalArgumentException("the memory is too little for a kafka:// source; give it at least 1M");
        }
        this.job = job;
        this.settings = settings;
        this.log = log;
        source = new KafkaUrl(job.verdicts().url().brokers(), job.source());
        id = settings.application(job.source(), job.verdicts().url().topic());
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (OwnClasses _ = new OwnClasses()) {
            Admin opened = Admin.create(settings.forAdmin());
            admin = opened;
            try {
                if (!isEnded()) {
                    prepareAndRun(opened);
                }
            } finally {
                opened.close(Duration.ZERO);
            }
        } catch (KafkaException | Refusal e) {
            failure = e;
        } catch (ExecutionException e) {
            if (!isEnded()) {
                throw e.getCause() instanceof TimeoutException ? settings.silence() : explain(e);
            }
        }
        Throwable cause = failure;
        if (cause != null) {
            throw explain(cause);
        }
    }

    /** Closing the admin client ends any wait for the brokers. */
    @Override
    public void stop() {
        ended.countDown();
        Admin open = admin;
        if (open != null) {
            open.close(Duration.ZERO);
        }
    }

    @Override
    public Statistics statistics() {
        return counts.statistics(job.model().best().name());
    }

    private void prepareAndRun(Admin opened) throws ExecutionException, InterruptedException, IOException {
        String deadLetters = settings.deadLetters(job.verdicts().url().topic());
        int partitions = Topics.prepare(opened, job, id, deadLetters);
        DrainWatch watch = new DrainWatch(opened, id, job.source(), partitions);
        Brake brake = new Brake(job.source());
        KafkaStreams streams = new KafkaStreams(
                FlowTopology.of(new Application(job, partitions, watch::drainedMs, counts, brake), deadLetters),
                settings.forStreams(id, Math.min(job.threads(), partitions)),
                brake);
        streams.setUncaughtExceptionHandler(error -> {
            if (failure == null) {
                failure = error;
            }
            stop();
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        boolean closed;
        try {
            streams.start();
            log.accept("classifying " + source + " (" + partitions + " partitions) as the application " + id
                    + "; bad records go to " + deadLetters);
            watchUntilEnded(watch, streams);
        } finally {
            closed = streams.close(CloseOptions.timeout(settings.patience())
                    .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
        }
        if (!closed && failure == null) {
            throw new IOException(
                    "the brokers did not confirm the last work in time; the next instance will do it again, so nothing is lost");
        }
    }

    private void watchUntilEnded(DrainWatch watch, KafkaStreams streams) throws InterruptedException {
        boolean troubled = false;
        while (!ended.await(LOOK_MS, TimeUnit.MILLISECONDS)) {
            if (streams.state() == KafkaStreams.State.ERROR && failure == null) {
                throw new Refusal("another instance has shut the application " + id + " down; see its messages");
            }
            try {
                watch.look();
                if (troubled) {
                    log.accept("the brokers answer again");
                }
                troubled = false;
            } catch (ExecutionException e) {
                if (!troubled && !isEnded()) {
                    log.accept(
                            (e.getCause() instanceof TimeoutException ? settings.silence() : explain(e)).getMessage());
                }
                troubled = true;
            }
        }
    }

    private boolean isEnded() {
        return ended.getCount() == 0;
    }

    private IOException explain(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal) {
                return new IOException(cause.getMessage());
            }
            if (cause instanceof OutOfMemoryError memory) {
                throw memory;
            }
        }
        return settings.failure("classify " + source, error);
    }
}
