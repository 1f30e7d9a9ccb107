package io.flowtell.internal.capture;

import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.CloseHelper;

/** Finds network interfaces, and opens them for capture. */
public final class Interfaces {
    public static final int MAX_THREADS = 64;

    /** Enough for the headers inside any tunnel that is opened. */
    private static final int HEADERS_SNAP_LENGTH = 256;

    /** The kernel's buffers, which hold the packets while the JVM pauses or warms up. */
    private static final int TOTAL_BUFFER_BYTES = 64 << 20;

    private static final int LEAST_BUFFER_BYTES = 16 << 20;

    // Offsets in a pcap_if, and its flag.
    private static final int NAME = 8;
    private static final int FLAGS = 32;
    private static final int UP = 2;

    /** One that libpcap can capture on. */
    public record Description(String name, boolean up) {}

    private Interfaces() {}

    public static List<Description> list() throws IOException {
        Libpcap pcap = Libpcap.load();
        try (Arena arena = Arena.ofConfined()) {
            long first = arena.allocate(Long.BYTES, Long.BYTES).address();
            MemorySegment error = arena.allocate(Link.ERROR_BYTES);
            if (pcap.status("pcap_findalldevs", first, error.address()) < 0) {
                throw new CaptureException("cannot list the interfaces: " + error.getString(0));
            }
            List<Description> found = new ArrayList<>();
            for (long entry = getLong(first); entry != 0; entry = getLong(entry)) {
                String name = Libc.text(MemorySegment.ofAddress(getLong(entry + NAME)));
                found.add(new Description(name, (getInt(entry + FLAGS) & UP) != 0));
            }
            pcap.pointer("pcap_freealldevs", getLong(first));
            return found;
        }
    }

    /**
     * Starts to capture, and returns a source for each thread. The kernel gives both directions of a flow to the same one.
     *
     * @param filter in BPF syntax; empty for all packets
     * @param payloads whether to read whole packets, and not only their headers
     * @param log takes a line when a link goes down or comes up, on the thread of the first source
     */
    public static List<LiveSource> open(
            List<String> names, String filter, int threads, boolean payloads, Consumer<String> log) throws IOException {
        Libpcap pcap = Libpcap.load();
        int bufferBytes = Math.max(LEAST_BUFFER_BYTES, TOTAL_BUFFER_BYTES / threads / names.size());
        int snapLength = payloads ? PcapWriter.SNAP_LENGTH : HEADERS_SNAP_LENGTH;
        int firstGroup = ThreadLocalRandom.current().nextInt(1 << 15);
        List<FanOut> fanOuts = IntStream.range(0, names.size())
                .mapToObj(i -> new FanOut(threads, firstGroup + i))
                .toList();
        List<Link> links = new ArrayList<>();
        try {
            for (int thread = 0; thread < threads; thread++) {
                for (int i = 0; i < names.size(); i++) {
                    Link.Settings settings =
                            new Link.Settings(names.get(i), filter, snapLength, bufferBytes, fanOuts.get(i), thread);
                    links.add(new Link(pcap, settings, thread == 0 ? log : _ -> {}));
                    links.getLast().start();
                }
            }
        } catch (IOException | RuntimeException e) {
            CloseHelper.closeAll(links);
            throw e;
        }
        List<LiveSource> sources = new ArrayList<>();
        for (int thread = 0; thread < threads; thread++) {
            sources.add(new InterfaceSource(
                    links.subList(thread * names.size(), (thread + 1) * names.size()), threads > 1));
        }
        return sources;
    }
}
