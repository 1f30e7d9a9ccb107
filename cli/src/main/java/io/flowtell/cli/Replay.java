package io.flowtell.cli;

import io.flowtell.InternalAccess;
import io.flowtell.SourcePipeline;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.learning.NameTutor;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.tables.NfdumpTable;
import io.flowtell.internal.tables.TableReplay;
import java.io.Closeable;
import java.io.IOException;

/** Files, ready to be classified as fast as they can be read. */
interface Replay extends Closeable {
    /** False if it was stopped before the end. */
    boolean run() throws IOException;

    /** Any thread may call it. */
    void stop();

    Statistics statistics();

    /** Whether a signal should stop it in good order, though no page is wanted. */
    default boolean losesWorkIfKilled() {
        return false;
    }

    /** The source stays the caller's to close, and so does the split if the run fails. */
    record OfPackets(SourcePipeline pipeline, PacketSource source, SplitOption split) implements Replay {
        @Override
        public boolean run() throws IOException {
            boolean whole = pipeline.run();
            // Here a signal is still handled, and writing the packets that waited may take long.
            split.close();
            return whole;
        }

        @Override
        public boolean losesWorkIfKilled() {
            return split.isGiven();
        }

        @Override
        public void stop() {
            pipeline.stop();
        }

        @Override
        public Statistics statistics() {
            Statistics statistics = InternalAccess.inside(pipeline).statistics();
            return source instanceof NfdumpTable table ? statistics.withTable(table.oddities()) : statistics;
        }

        @Override
        public void close() throws IOException {
            pipeline.close();
        }
    }

    /** Closing the tutor stays the caller's job. */
    record Learning(Replay packets, NameTutor tutor) implements Replay {
        @Override
        public boolean run() throws IOException {
            tutor.start();
            try {
                return packets.run();
            } finally {
                tutor.finish();
            }
        }

        @Override
        public void stop() {
            packets.stop();
        }

        @Override
        public boolean losesWorkIfKilled() {
            return tutor.keepsCheckpoint() || packets.losesWorkIfKilled();
        }

        @Override
        public Statistics statistics() {
            return packets.statistics().withLearning(tutor.counts());
        }

        @Override
        public void close() throws IOException {
            packets.close();
        }
    }

    record OfRows(TableReplay tables) implements Replay {
        @Override
        public boolean run() throws IOException {
            return tables.replay();
        }

        @Override
        public void stop() {
            tables.stop();
        }

        @Override
        public Statistics statistics() {
            return tables.statistics();
        }

        @Override
        public void close() throws IOException {
            tables.close();
        }
    }
}
