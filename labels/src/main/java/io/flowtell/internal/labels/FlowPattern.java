package io.flowtell.internal.labels;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a table's row asks of a flow, apart from its time. Null and {@link #ANY} match anything.
 *
 * @param file the last names of a capture's path
 */
record FlowPattern(
        List<String> file,
        @Nullable AddressRange host,
        @Nullable AddressRange source,
        int sourcePort,
        @Nullable AddressRange destination,
        int destinationPort,
        int protocol) {
    static final int ANY = -1;
    static final FlowPattern ANYTHING = new FlowPattern(List.of(), null, null, ANY, null, ANY, ANY);

    /** A record's own multiplier, 31, makes neighbouring addresses and ports collide by the dozen. */
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** The names of a path of any system, as {@link #file} has them. */
    static List<String> namesOf(String path) {
        return Arrays.stream(Normalizer.normalize(path, Normalizer.Form.NFC).split("[/\\\\]"))
                .filter(name -> !name.isEmpty() && !name.equals(".") && !name.equals(".."))
                .toList();
    }

    FlowPattern reversed() {
        return new FlowPattern(file, host, destination, destinationPort, source, sourcePort, protocol);
    }

    @Override
    public int hashCode() {
        long hash = file.hashCode();
        hash = hash * MIXER + Objects.hashCode(host);
        hash = hash * MIXER + Objects.hashCode(source);
        hash = hash * MIXER + sourcePort;
        hash = hash * MIXER + Objects.hashCode(destination);
        hash = hash * MIXER + destinationPort;
        return Long.hashCode((hash * MIXER + protocol) * MIXER);
    }
}
