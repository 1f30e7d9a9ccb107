package io.flowtell.internal.capture;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;

/**
 * The whole binding to libpcap. Every function used takes at most five integers or pointers, which 64-bit systems pass in
 * registers, so one signature serves for all. Immutable.
 */
@SuppressWarnings("restricted")
final class Libpcap {
    /** Debian's name for it differs from everyone else's. */
    private static final List<String> FILE_NAMES =
            List.of("libpcap.so.1", "libpcap.so.0.8", "/usr/lib/libpcap.A.dylib");

    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    /** It never blocks here, so the JVM need not prepare for that, which halves the cost of the call. */
    private static final MethodHandle NEXT = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG), Linker.Option.critical(false));

    private final SymbolLookup library;
    private final MemorySegment nextFunction;

    private Libpcap(SymbolLookup library) {
        this.library = library;
        nextFunction = library.findOrThrow("pcap_next_ex");
    }

    static Libpcap load() throws CaptureException {
        return load(FILE_NAMES);
    }

    static Libpcap load(List<String> fileNames) throws CaptureException {
        for (String name : fileNames) {
            try {
                return new Libpcap(SymbolLookup.libraryLookup(name, Arena.global()));
            } catch (IllegalArgumentException e) {
                // This system has no library of that name.
            }
        }
        throw new CaptureException("live capture needs libpcap; install it (on Debian: apt install libpcap0.8)");
    }

    /** Calls a function that returns an int. */
    int status(String function, long... arguments) {
        return (int) pointer(function, arguments);
    }

    long pointer(String function, long... arguments) {
        long[] all = Arrays.copyOf(arguments, 5);
        try {
            return (long) CALL.invokeExact(library.findOrThrow(function), all[0], all[1], all[2], all[3], all[4]);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Calls a function that returns a string. */
    String text(String function, long argument) {
        return Libc.text(MemorySegment.ofAddress(pointer(function, argument)));
    }

    /** {@code pcap_next_ex}, on a handle that does not block. */
    int next(long handle, long headerPointer, long dataPointer) {
        try {
            return (int) NEXT.invokeExact(nextFunction, handle, headerPointer, dataPointer);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
