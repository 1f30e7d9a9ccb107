package io.flowtell;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says where packets come from. It is immutable, and opens nothing until a pipeline is {@linkplain Flowtell#open opened} on it. */
public final class Source {
    final List<Path> files;

    /** Null for files. */
    final @Nullable String interfaceName;

    final String filter;

    private Source(List<Path> files, @Nullable String interfaceName, String filter) {
        this.files = files;
        this.interfaceName = interfaceName;
        this.filter = filter;
    }

    /**
     * Returns a source of pcap or pcapng files, plain or compressed, and of folders of them. They form one stream while their time runs on.
     * Reading waits for the listener, so nothing is dropped, and the same files give the same verdicts in every run.
     */
    public static Source files(Path... paths) {
        if (paths.length == 0) {
            throw new IllegalArgumentException("name at least one capture");
        }
        return new Source(List.of(paths), null, "");
    }

    /**
     * Returns a source that captures on an interface, with libpcap. It never waits: under load the pipeline steps to a cheaper classifier
     * of the model, and packets that still find no room are {@linkplain Counts#dropped counted}.
     *
     * @param filter a tcpdump expression; empty for all packets
     */
    public static Source networkInterface(String name, String filter) {
        return new Source(List.of(), requireNonNull(name), requireNonNull(filter));
    }
}
