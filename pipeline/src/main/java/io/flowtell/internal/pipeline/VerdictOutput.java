package io.flowtell.internal.pipeline;

import java.io.IOException;
import java.nio.channels.WritableByteChannel;

/** One stream of verdict rows that all workers write to. Rows stay whole; their order is not defined. */
public final class VerdictOutput {
    private final VerdictNames names;
    private final VerdictFormat format;
    private final boolean atEnd;
    private final SharedChannel channel;

    /**
     * @param atEnd whether a row is written when its flow ends, with its counters, and not when it is decided
     * @param channel blocking; it stays the caller's to close
     */
    public VerdictOutput(VerdictNames names, VerdictFormat format, boolean atEnd, WritableByteChannel channel) {
        this.names = names;
        this.format = format;
        this.atEnd = atEnd;
        this.channel = new SharedChannel(channel);
    }

    /** Call it once, before the first replay. */
    public void writeHeader() throws IOException {
        channel.write(format.header(atEnd, names.hasFlowClasses()));
    }

    /** A sink for one more worker. */
    public VerdictSink newSink() {
        return format.newWriter(names, atEnd, channel::writeUnchecked);
    }
}
