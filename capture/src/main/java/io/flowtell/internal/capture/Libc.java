package io.flowtell.internal.capture;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * The calls of the C library that live sources need, on 64-bit systems. A failed call returns the negated error number. An
 * instance holds that number's place, so it belongs to one thread at a time.
 */
@SuppressWarnings("restricted")
public final class Libc {
    private static final int POLL_FD_BYTES = 8;
    private static final short POLLIN = 1;

    private static final MethodHandle POLL =
            function("poll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
    private static final MethodHandle SETSOCKOPT =
            function("setsockopt", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle STRERROR = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("strerror"),
                    FunctionDescriptor.of(ADDRESS, JAVA_INT));

    /** Linked at their first use, since other systems lack some of them. */
    private static final class Linux {
        static final MethodHandle SOCKET =
                function("socket", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, JAVA_INT));
        static final MethodHandle SEND =
                function("send", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
        static final MethodHandle RECVMMSG =
                function("recvmmsg", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT, JAVA_INT, ADDRESS));
        static final MethodHandle PPOLL =
                function("ppoll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, ADDRESS));
        static final MethodHandle CLOSE = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT));
    }

    /** On Linux and macOS it holds the error number alone. */
    private final MemorySegment callState = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

    /** Room for {@link #poll} to watch so many descriptors. */
    public static MemorySegment pollSet(int descriptors) {
        return Arena.ofAuto().allocate((long) descriptors * POLL_FD_BYTES, Integer.BYTES);
    }

    /** Has a place of the set wait for input; a negative descriptor is passed over. */
    public static void watch(MemorySegment pollSet, int place, int descriptor) {
        pollSet.set(JAVA_INT, (long) place * POLL_FD_BYTES, descriptor);
        pollSet.set(JAVA_SHORT, (long) place * POLL_FD_BYTES + Integer.BYTES, POLLIN);
    }

    public int poll(MemorySegment pollSet, int timeoutMs) {
        try {
            return result((int) POLL.invokeExact(callState, pollSet, pollSet.byteSize() / POLL_FD_BYTES, timeoutMs));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    public int setOption(int socket, int level, int option, int value) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_INT, value);
            return result((int) SETSOCKOPT.invokeExact(callState, socket, level, option, bytes, Integer.BYTES));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    int socket(int domain, int type, int protocol) {
        try {
            return result((int) Linux.SOCKET.invokeExact(callState, domain, type, protocol));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    int send(int socket, MemorySegment bytes, int length, int flags) {
        try {
            return result((int) (long) Linux.SEND.invokeExact(callState, socket, bytes, (long) length, flags));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Fills up to so many {@code struct mmsghdr}. */
    int receiveMany(int socket, MemorySegment headers, int most, int flags) {
        try {
            return result(
                    (int) Linux.RECVMMSG.invokeExact(callState, socket, headers, most, flags, MemorySegment.NULL));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** As {@link #poll}, for as long as a {@code struct timespec} says. */
    int pollPrecisely(MemorySegment pollSet, MemorySegment timeout) {
        try {
            return result((int) Linux.PPOLL.invokeExact(
                    callState, pollSet, pollSet.byteSize() / POLL_FD_BYTES, timeout, MemorySegment.NULL));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    int close(int descriptor) {
        try {
            return result((int) Linux.CLOSE.invokeExact(callState, descriptor));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** Passes on the result of a call that worked, and throws for one that did not. */
    public static int check(int result, String what) throws IOException {
        if (result < 0) {
            throw new CaptureException("cannot " + what + ": " + describe(-result));
        }
        return result;
    }

    public static String describe(int errorNumber) {
        try {
            return text((MemorySegment) STRERROR.invokeExact(errorNumber));
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    /** The C string at a pointer; empty for null. */
    static String text(MemorySegment pointer) {
        return pointer.address() == 0
                ? ""
                : pointer.reinterpret(Integer.MAX_VALUE).getString(0);
    }

    private int result(int returned) {
        return returned < 0 ? -callState.get(JAVA_INT, 0) : returned;
    }

    private static MethodHandle function(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), signature, Linker.Option.captureCallState("errno"));
    }
}
