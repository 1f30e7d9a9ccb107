package io.flowtell.internal.ringbuffer;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/** The system's pages behind off-heap memory. Loading this class takes tens of milliseconds, so a replay never does. */
final class Pages {
    private static final int MADV_DONTNEED = 4;
    private static final long PAGE_BYTES = UnsafeApi.pageSize();
    private static final MethodHandle MADVISE = function("madvise");
    private static final MethodHandle MINCORE = function("mincore");

    private Pages() {}

    /** Gives back the pages that lie wholly in the range. */
    static void release(long start, long end) {
        long first = BitUtil.align(start, PAGE_BYTES);
        long bytes = (end & -PAGE_BYTES) - first;
        if (bytes > 0) {
            call(MADVISE, first, bytes, MADV_DONTNEED);
        }
    }

    /** Counts the pages that lie wholly in the range. */
    static long residentBytes(long start, long end) {
        long first = BitUtil.align(start, PAGE_BYTES);
        long pages = Math.max(0, end - first) / PAGE_BYTES;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment flags = arena.allocate(pages);
            call(MINCORE, first, pages * PAGE_BYTES, flags.address());
            long resident = 0;
            for (byte flag : flags.toArray(JAVA_BYTE)) {
                resident += flag & 1;
            }
            return resident * PAGE_BYTES;
        }
    }

    /** Each takes three arguments, which 64-bit systems pass in registers whatever their width. */
    @SuppressWarnings("restricted")
    private static MethodHandle function(String name) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name),
                FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG));
    }

    private static void call(MethodHandle function, long address, long bytes, long argument) {
        int result;
        try {
            result = (int) function.invokeExact(address, bytes, argument);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
        if (result != 0) {
            throw new IllegalStateException("the system refused a call on the pipeline's memory");
        }
    }
}
