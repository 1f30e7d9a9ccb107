package io.flowtell.internal.capture;

import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.agrona.concurrent.UnsafeBuffer;

/** One capture thread's hold on one interface, which it takes up again after any failure. Used by one thread at a time. */
final class Link implements AutoCloseable {
    static final int ERROR_BYTES = 256;

    /** The kernel hands over a block of packets when it is full, or after this. */
    private static final int BLOCK_TIMEOUT_MS = 1;

    private static final int NO_SUCH_DEVICE = -5;
    private static final int PERMISSION_DENIED = -8;
    private static final int NOT_UP = -9;
    private static final int NANOSECONDS = 1;
    private static final int UNKNOWN_NETMASK = -1;

    private static final int SOL_PACKET = 263;
    private static final int PACKET_FANOUT = 18;

    /** By flow hash, which is mode 0, with fragments joined first: they have no ports to hash. */
    private static final int FANOUT_MODE = 0x8000 << 16;

    // Offsets in a pcap_pkthdr and a pcap_stat, and the size of a bpf_program.
    private static final int FRACTION = 8;
    private static final int CAPTURED_LENGTH = 16;
    private static final int WIRE_LENGTH = 20;
    private static final int KERNEL_DROPS = 4;
    private static final int INTERFACE_DROPS = 8;
    private static final int PROGRAM_BYTES = 16;

    record Settings(String name, String filter, int snapLength, int bufferBytes, FanOut fanOut, int thread) {}

    private final UnsafeBuffer bytes = new UnsafeBuffer(0, 0);
    private final Frame frame = new Frame(bytes);
    private final Libpcap pcap;
    private final Settings settings;
    private final Consumer<String> log;

    /** Where libpcap writes two pointers, or its counts. */
    private final MemorySegment results = Arena.ofAuto().allocate(32, Long.BYTES);

    private long handle;
    private int linkType;
    private int descriptor = -1;
    private boolean joined;
    private boolean holdsFrame;
    private int kernelDrops;
    private int interfaceDrops;
    private volatile String trouble = "";

    Link(Libpcap pcap, Settings settings, Consumer<String> log) {
        this.pcap = pcap;
        this.settings = settings;
        this.log = log;
    }

    /** Throws for anything that the user must change. An interface that is only down is waited for. */
    void start() throws IOException {
        if (!tryOpen()) {
            long dead = pcap.pointer("pcap_open_dead", LinkType.ETHERNET, settings.snapLength());
            try {
                applyFilter(dead, false);
            } finally {
                pcap.pointer("pcap_close", dead);
            }
            note(settings.name() + " is down");
        }
    }

    /** Negative while there is nothing to wait on. */
    int descriptor() {
        return descriptor;
    }

    /** Why no packets can come; empty if they can. Any thread may ask. */
    String trouble() {
        return trouble;
    }

    boolean holdsFrame() {
        return holdsFrame;
    }

    /** The one that {@link #fetch} found. */
    Frame frame() {
        return frame;
    }

    /** Lets go of the frame, and looks for the next without waiting. */
    void fetch(PacketHandler handler) {
        long headerPointer = results.address();
        int status = handle == 0 ? 0 : pcap.next(handle, headerPointer, headerPointer + Long.BYTES);
        holdsFrame = status > 0;
        if (holdsFrame) {
            long header = getLong(headerPointer);
            int captured = getInt(header + CAPTURED_LENGTH);
            bytes.wrap(getLong(headerPointer + Long.BYTES), captured);
            frame.set(
                    linkType,
                    getLong(header) * 1_000_000_000 + getInt(header + FRACTION),
                    0,
                    captured,
                    getInt(header + WIRE_LENGTH));
        } else if (status < 0) {
            note(settings.name() + ": " + pcap.text("pcap_geterr", handle));
            reportDrops(handler);
            close();
        }
    }

    /** Whether {@link #maintain} should not wait for its time, since the thread before has opened the interface. */
    boolean isAwaited() {
        return handle == 0 && settings.thread() > 0 && settings.fanOut().isTurnOf(settings.thread());
    }

    /** Call it about once a second. */
    void maintain(PacketHandler handler) {
        reportDrops(handler);
        if (settings.fanOut().isBroken()) {
            close();
        }
        try {
            boolean up = (handle != 0 || tryOpen()) && isUp();
            note(up ? "" : settings.name() + " is down");
        } catch (IOException e) {
            note(String.valueOf(e.getMessage()));
        }
    }

    void reportDrops(PacketHandler handler) {
        long counts = results.address();
        if (handle == 0 || pcap.status("pcap_stats", handle, counts) < 0) {
            return;
        }
        // By difference, since the counts wrap round.
        handler.onDropped(DropReason.KERNEL, Integer.toUnsignedLong(getInt(counts + KERNEL_DROPS) - kernelDrops));
        kernelDrops = getInt(counts + KERNEL_DROPS);
        // Each thread sees them all.
        if (settings.thread() == 0) {
            handler.onDropped(DropReason.INTERFACE, Math.max(0, getInt(counts + INTERFACE_DROPS) - interfaceDrops));
            interfaceDrops = getInt(counts + INTERFACE_DROPS);
        }
    }

    @Override
    public void close() {
        if (handle != 0) {
            pcap.pointer("pcap_close", handle);
        }
        if (joined) {
            settings.fanOut().onLeft();
        }
        joined = false;
        handle = 0;
        descriptor = -1;
        holdsFrame = false;
        kernelDrops = 0;
        interfaceDrops = 0;
    }

    /** False if the interface is down, or another thread must open it first. */
    private boolean tryOpen() throws IOException {
        if (!settings.fanOut().isTurnOf(settings.thread())) {
            return false;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment error = arena.allocate(ERROR_BYTES);
            handle = pcap.pointer(
                    "pcap_create", arena.allocateFrom(settings.name()).address(), error.address());
            if (handle == 0) {
                throw failure(error.getString(0));
            }
            pcap.status("pcap_set_snaplen", handle, settings.snapLength());
            pcap.status("pcap_set_promisc", handle, 1);
            pcap.status("pcap_set_timeout", handle, BLOCK_TIMEOUT_MS);
            pcap.status("pcap_set_buffer_size", handle, settings.bufferBytes());
            pcap.status("pcap_set_tstamp_precision", handle, NANOSECONDS);
            int status = pcap.status("pcap_activate", handle);
            if (status == NOT_UP) {
                close();
                return false;
            }
            if (status < 0) {
                throw refusal(status);
            }
            pcap.status("pcap_setnonblock", handle, 1, error.address());
            applyFilter(handle, true);
            linkType = pcap.status("pcap_datalink", handle);
            descriptor = pcap.status("pcap_get_selectable_fd", handle);
            if (settings.fanOut().threads > 1) {
                Libc.check(
                        new Libc().setOption(descriptor, SOL_PACKET, PACKET_FANOUT, FANOUT_MODE | settings.fanOut().id),
                        "share " + settings.name() + " among capture threads");
            }
            settings.fanOut().onJoined();
            joined = true;
            return true;
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** libpcap sits out an outage in silence. Java lists only interfaces that have an address, so it cannot tell either. */
    private boolean isUp() throws IOException {
        Path state = Path.of("/sys/class/net", settings.name(), "operstate");
        return !Files.exists(state) || !Files.readString(state).contains("down");
    }

    private void applyFilter(long target, boolean install) throws CaptureException {
        try (Arena arena = Arena.ofConfined()) {
            long program = arena.allocate(PROGRAM_BYTES, Long.BYTES).address();
            long filter = arena.allocateFrom(settings.filter()).address();
            // Even an empty filter is set: the kernel cuts packets to the snap length only through one.
            int status = pcap.status("pcap_compile", target, program, filter, 1, UNKNOWN_NETMASK);
            if (status == 0) {
                status = install ? pcap.status("pcap_setfilter", target, program) : 0;
                pcap.pointer("pcap_freecode", program);
            }
            if (status < 0) {
                throw new CaptureException("cannot use the filter '" + settings.filter() + "': "
                        + pcap.text("pcap_geterr", target) + "; see man pcap-filter");
            }
        }
    }

    private CaptureException refusal(int status) {
        return switch (status) {
            case NO_SUCH_DEVICE ->
                new CaptureException(
                        "there is no interface " + settings.name() + "; --list-interfaces shows those there are");
            case PERMISSION_DENIED ->
                new CaptureException("no permission to capture on " + settings.name()
                        + "; run as root, or with CAP_NET_RAW (systemd: AmbientCapabilities=CAP_NET_RAW)");
            default -> failure(pcap.text("pcap_geterr", handle));
        };
    }

    private CaptureException failure(String why) {
        return new CaptureException("cannot capture on " + settings.name() + ": " + why + "; check the interface");
    }

    private void note(String newTrouble) {
        if (!newTrouble.equals(trouble)) {
            trouble = newTrouble;
            log.accept(newTrouble.isEmpty() ? settings.name() + " is up again" : newTrouble + "; waiting for it");
        }
    }
}
