package io.flowtell.cli;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.learning.NameTutor;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.tables.NfdumpTable;
import io.flowtell.internal.tables.TableReplay;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Files, ready to be classified as fast as they can be read. */
interface Replay extends Closeable {
    /** The check, if there is one, runs between batches, and may throw to stop the reading. */
    void run(Sources.@Nullable Reading check) throws IOException;

    Statistics statistics();

    /** Whether a signal should stop it in good order, though no page is wanted. */
    default boolean losesWorkIfKilled() {
        return false;
    }

    /** The source stays the caller's to close. */
    record OfPackets(Pipeline pipeline, PacketSource source) implements Replay {
        @Override
        public void run(Sources.@Nullable Reading check) throws IOException {
            pipeline.replay(check == null ? source : new Checked(source, check));
        }

        @Override
        public Statistics statistics() {
            return source instanceof NfdumpTable table
                    ? pipeline.statistics().withTable(table.oddities())
                    : pipeline.statistics();
        }

        @Override
        public void close() {
            pipeline.close();
        }

        private record Checked(PacketSource source, Sources.Reading check) implements PacketSource {
            @Override
            public int poll(PacketHandler handler) throws IOException {
                check.run();
                return source.poll(handler);
            }

            @Override
            public void close() throws IOException {
                source.close();
            }
        }
    }

    /** Closing the tutor stays the caller's job. */
    record Learning(Replay packets, NameTutor tutor) implements Replay {
        @Override
        public void run(Sources.@Nullable Reading check) throws IOException {
            tutor.start();
            try {
                packets.run(check);
            } finally {
                tutor.finish();
            }
        }

        @Override
        public boolean losesWorkIfKilled() {
            return tutor.keepsCheckpoint();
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
        public void run(Sources.@Nullable Reading check) throws IOException {
            tables.replay(check == null ? () -> {} : check::run);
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
