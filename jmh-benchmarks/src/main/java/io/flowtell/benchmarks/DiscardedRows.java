package io.flowtell.benchmarks;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.VerdictFormat;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictOutput;
import io.flowtell.internal.pipeline.VerdictSink;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.List;
import java.util.function.Consumer;

/** Sinks that format CSV rows as the command line does, and write them nowhere. */
final class DiscardedRows {
    private final VerdictOutput output;

    DiscardedRows(Model model) {
        output = new VerdictOutput(new VerdictNames(model), VerdictFormat.CSV, false, new DiscardingChannel());
    }

    VerdictSink newSink() {
        return output.newSink();
    }

    /** @param observer sees each decided flow once its row is formatted, on the worker's thread */
    VerdictSink newSink(Consumer<Flow> observer) {
        return VerdictSink.all(List.of(newSink(), new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                observer.accept(flow);
            }
        }));
    }

    private static final class DiscardingChannel implements WritableByteChannel {
        @Override
        public int write(ByteBuffer bytes) {
            int count = bytes.remaining();
            bytes.position(bytes.limit());
            return count;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
