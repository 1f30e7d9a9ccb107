package io.flowtell.cli;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Handles signals until it is closed. A shutdown hook could neither tell them apart nor end with status 0. The JDK supports
 * {@code sun.misc.Signal} for this, but javac warns of any code that names it, so it is reached by reflection.
 */
final class Signals implements AutoCloseable {
    /** What a shell reports for a process that SIGINT has ended. */
    static final int INTERRUPTED = 130;

    private final Map<String, Object> replaced = new LinkedHashMap<>();

    /** The action runs on a thread of its own. A signal that the parent process had us ignore stays ignored. */
    synchronized Signals on(String name, Runnable action) {
        try {
            MethodHandle run = MethodHandles.publicLookup()
                    .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                    .bindTo(action);
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    Class.forName("sun.misc.SignalHandler"), MethodHandles.dropArguments(run, 0, Object.class));
            replaced.put(name, install(name, handler));
            return this;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    /** Runs the action on SIGINT or SIGTERM. A second request to stop is obeyed at once, since a silent pipe may keep the first waiting. */
    Signals onStop(Runnable action) {
        AtomicBoolean asked = new AtomicBoolean();
        Runnable stop = () -> {
            if (asked.getAndSet(true)) {
                System.exit(INTERRUPTED);
            }
            action.run();
        };
        return on("INT", stop).on("TERM", stop);
    }

    @Override
    public synchronized void close() {
        try {
            for (Map.Entry<String, Object> earlier : replaced.entrySet()) {
                install(earlier.getKey(), earlier.getValue());
            }
            replaced.clear();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    /** Returns the handler before. */
    private static Object install(String name, Object handler) throws ReflectiveOperationException {
        Class<?> signal = Class.forName("sun.misc.Signal");
        Method handle = signal.getMethod("handle", signal, Class.forName("sun.misc.SignalHandler"));
        return handle.invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    }
}
