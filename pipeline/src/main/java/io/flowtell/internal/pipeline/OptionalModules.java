package io.flowtell.internal.pipeline;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the modules whose libraries are too heavy for every installation. Thread-safe. */
public final class OptionalModules {
    /** Set by the launcher: a script that takes a module's name and prints one line, its jar or why there is none. */
    private static final String FETCHER = "flowtell.fetch";

    /** Kept, because a process can load a native library through only one class loader. */
    private static final Map<Class<?>, Object> LOADED = new HashMap<>();

    private OptionalModules() {}

    /**
     * The module's implementation of a service: from the class path, or else from the jar that the launcher's script names. That may
     * take a download, with a message on standard error, so call this before showing progress.
     */
    public static synchronized <T> T load(Class<T> service, String module) throws IOException {
        Object found = LOADED.get(service);
        if (found == null) {
            found = ServiceLoader.load(service).findFirst().orElse(null);
        }
        if (found == null) {
            found = fetch(service, module, System.getProperty(FETCHER));
        }
        LOADED.put(service, found);
        return service.cast(found);
    }

    static <T> T fetch(Class<T> service, String module, @Nullable String script) throws IOException {
        if (script == null) {
            throw new IOException(
                    "the optional module " + module + " is missing; put flowtell-" + module + ".jar on the class path");
        }
        Path jar = Path.of(ask(script, module));
        try {
            ClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, service.getClassLoader());
            return ServiceLoader.load(service, loader).findFirst().orElseThrow();
        } catch (NoSuchElementException | ServiceConfigurationError | LinkageError e) {
            throw new IOException(jar + " is damaged, or of another version; delete it, and try again", e);
        }
    }

    private static String ask(String script, String module) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(script, module).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.start();
        process.getOutputStream().close();
        String line = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(line.isEmpty() ? "cannot fetch the module " + module + "; see above" : line);
        }
        return line;
    }
}
