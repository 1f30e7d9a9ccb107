package io.flowtell.internal.labels;

import static io.flowtell.internal.labels.FlowPattern.ANY;

import io.flowtell.internal.encoder.Flow;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Which cells a row fills, and how long its prefixes are. Of the rows of one shape, a flow can match only a few patterns, so
 * these can be looked up by their hashes.
 *
 * @param hostBits the length of the prefix, or {@link FlowPattern#ANY}, as for the source and destination
 */
record RowShape(
        int fileNames,
        int hostBits,
        int sourceBits,
        boolean sourcePort,
        int destinationBits,
        boolean destinationPort,
        boolean protocol,
        Timing timing) {
    /** From the least specific. */
    enum Timing {
        ALWAYS,
        RANGE,
        MOMENT
    }

    static final Comparator<RowShape> MOST_SPECIFIC_FIRST = Comparator.comparingInt(RowShape::addressWeight)
            .thenComparingInt(shape -> (shape.sourcePort ? 1 : 0) + (shape.destinationPort ? 1 : 0))
            .thenComparing(RowShape::protocol)
            .thenComparing(RowShape::timing)
            .thenComparingInt(RowShape::fileNames)
            .reversed();

    static RowShape of(FlowPattern pattern, Timing timing) {
        return new RowShape(
                pattern.file().size(),
                bits(pattern.host()),
                bits(pattern.source()),
                pattern.sourcePort() != ANY,
                bits(pattern.destination()),
                pattern.destinationPort() != ANY,
                pattern.protocol() != ANY,
                timing);
    }

    /** Gives every pattern of this shape that the flow matches, and perhaps one twice. */
    void patternsOf(Flow flow, List<String> path, Consumer<FlowPattern> action) {
        int longest = Math.max(hostBits, Math.max(sourceBits, destinationBits));
        if (fileNames > path.size() || longest > Address.of(flow, 0).bits()) {
            return;
        }
        List<String> file = path.subList(path.size() - fileNames, path.size());
        boolean directed = sourceBits != ANY || destinationBits != ANY || sourcePort || destinationPort;
        for (int source = 0; source < (directed ? 2 : 1); source++) {
            for (int host = 0; host < (hostBits == ANY ? 1 : 2); host++) {
                action.accept(new FlowPattern(
                        file,
                        range(flow, host, hostBits),
                        range(flow, source, sourceBits),
                        sourcePort ? flow.port(source) : ANY,
                        range(flow, source ^ 1, destinationBits),
                        destinationPort ? flow.port(source ^ 1) : ANY,
                        protocol ? flow.protocol() : ANY));
            }
        }
    }

    /** A prefix of no bits still says which IP version, and so outweighs an empty cell. */
    private int addressWeight() {
        return hostBits + sourceBits + destinationBits;
    }

    private static int bits(@Nullable AddressRange range) {
        return range == null ? ANY : range.prefixLength();
    }

    private static @Nullable AddressRange range(Flow flow, int side, int bits) {
        return bits == ANY ? null : AddressRange.around(Address.of(flow, side), bits);
    }
}
