package io.flowtell.internal.state;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import net.openhft.chronicle.hash.Data;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;
import net.openhft.chronicle.hash.serialization.impl.ByteArrayDataAccess;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ChronicleMapBuilder;
import net.openhft.chronicle.map.ExternalMapQueryContext;
import net.openhft.chronicle.map.MapEntry;
import net.openhft.chronicle.map.MapSegmentContext;

/**
 * A new Chronicle Map of entries that never grows: a segment that is full is thinned before it takes another. One thread
 * uses it at a time.
 */
final class VerdictMap implements AutoCloseable {
    /** @param slots in each segment, which bounds the work of one eviction */
    record Capacity(int segments, int slots) {
        static final Capacity DEFAULT = new Capacity(1024, 1024);
    }

    private static final int STORED = -1;

    static {
        // Its reporting library is left out of the build; this covers a class path that has it anyway.
        System.setProperty("chronicle.analytics.disable", "true");
        System.setProperty("chronicle.announcer.disable", "true");
        // Otherwise it loads system properties from a file of this name in the working directory or its parent.
        System.setProperty("system.properties", "/dev/null");
        // Its file locks only keep readers from a recovery, which we never run.
        System.setProperty("chronicle.map.disable.locking", "true");
        // Only another program that maps the file can hold a lock against us. The default is a minute.
        System.setProperty("net.openhft.chronicle.map.lockTimeoutSeconds", "2");
    }

    private final ChronicleMap<byte[], byte[]> map;
    private final int slots;
    private final int[] used;
    private final Eviction eviction;
    private final Entry stored = new Entry();
    private final byte[] key = new byte[Entry.KEY_BYTES];
    private final byte[] value = new byte[Entry.VALUE_BYTES];

    // Views of the two arrays. Given a bare array, Chronicle allocates such a view each time.
    private final Data<byte[]> keyData = new ByteArrayDataAccess().getData(key);
    private final Data<byte[]> valueData = new ByteArrayDataAccess().getData(value);

    /** @param file empty; it gets its full size now */
    VerdictMap(Path file, Capacity capacity) throws IOException {
        if (ModuleLayer.boot().findModule("jdk.compiler").isEmpty()) {
            throw new IOException("a state file needs the module jdk.compiler, which this Java lacks;"
                    + " use a JDK, or the release that has its own runtime");
        }
        slots = capacity.slots();
        used = new int[capacity.segments()];
        eviction = new Eviction(slots);
        map = ChronicleMapBuilder.of(byte[].class, byte[].class)
                .constantKeySizeBySample(key)
                .constantValueSizeBySample(value)
                .entries((long) used.length * slots)
                .actualSegments(used.length)
                .entriesPerSegment(slots)
                .checksumEntries(false)
                // What is queued is still written while the JVM shuts down.
                .skipCloseOnExitHook(true)
                .createPersistedTo(file.toFile());
        try {
            allocate(file);
            Files.write(file, trailer().encode().array(), APPEND, SYNC);
        } catch (IOException e) {
            map.close();
            throw e;
        }
    }

    /** @param continues whether it is news of a flow that may be stored already, and not a flow's beginning */
    void put(Entry entry, boolean continues, long nowMs) {
        System.arraycopy(entry.bytes, 0, key, 0, key.length);
        int fullSegment = tryPut(entry, continues, nowMs);
        if (fullSegment != STORED) {
            evict(fullSegment, nowMs);
            tryPut(entry, continues, nowMs);
        }
    }

    @Override
    public void close() {
        map.close();
    }

    /** Returns {@link #STORED}, or the segment that has no room. */
    private int tryPut(Entry entry, boolean continues, long nowMs) {
        try (ExternalMapQueryContext<byte[], byte[], ?> context = map.queryContext(keyData)) {
            context.updateLock().lock();
            MapEntry<byte[], byte[]> present = context.entry();
            if (present == null) {
                int segment = context.segmentIndex();
                if (used[segment] == slots) {
                    return segment;
                }
                requireNonNull(context.absentEntry()).doInsert(sealedValue(entry));
                used[segment]++;
                return STORED;
            }
            if (continues && load(present).isOpenAt(nowMs)) {
                // A flow's end can come after the verdict of the next flow with its ports.
                if (entry.firstTimestampNs() < stored.firstTimestampNs()) {
                    return STORED;
                }
                entry.continueFrom(stored);
            }
            present.doReplaceValue(sealedValue(entry));
            return STORED;
        }
    }

    private void evict(int segment, long nowMs) {
        eviction.begin(nowMs);
        try (MapSegmentContext<byte[], byte[], ?> context = map.segmentContext(segment)) {
            context.forEachSegmentEntry(entry -> eviction.survey(load(entry)));
        }
        eviction.choose();
        try (MapSegmentContext<byte[], byte[], ?> context = map.segmentContext(segment)) {
            context.forEachSegmentEntry(entry -> {
                if (eviction.takes(load(entry))) {
                    entry.doRemove();
                    used[segment]--;
                }
            });
        }
    }

    /** Only the value. */
    private Entry load(MapEntry<byte[], byte[]> entry) {
        System.arraycopy(entry.value().getUsing(value), 0, stored.bytes, Entry.KEY_BYTES, value.length);
        return stored;
    }

    private Data<byte[]> sealedValue(Entry entry) {
        entry.seal();
        System.arraycopy(entry.bytes, Entry.KEY_BYTES, value, 0, value.length);
        return valueData;
    }

    /**
     * Writes every block once, since a mapped hole faults on a full disk. Chronicle's own allocation needs a native library,
     * and silently does nothing where that cannot be loaded.
     */
    private static void allocate(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file);
                OutputStream out = Files.newOutputStream(file, WRITE)) {
            byte[] block = new byte[1 << 18];
            for (int length = in.read(block); length > 0; length = in.read(block)) {
                out.write(block, 0, length);
            }
        }
    }

    private Trailer trailer() {
        VanillaChronicleHash<?, ?, ?, ?> layout = (VanillaChronicleHash<?, ?, ?, ?>) map;
        long firstSegment = layout.segmentBaseAddr(0) - layout.bsAddress();
        return new Trailer(
                firstSegment + layout.tierHashLookupOuterSize + VanillaChronicleHash.TIER_COUNTERS_AREA_SIZE,
                (int) layout.tierSize,
                (int) layout.tierFreeListOuterSize + layout.tierEntrySpaceInnerOffset,
                layout.actualSegments,
                (int) layout.actualChunksPerSegmentTier);
    }
}
