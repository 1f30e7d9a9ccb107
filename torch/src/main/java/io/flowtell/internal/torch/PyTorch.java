package io.flowtell.internal.torch;

import static java.util.Objects.requireNonNullElse;

import ai.djl.Device;
import ai.djl.engine.Engine;
import ai.djl.engine.EngineException;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.jni.JniUtils;
import ai.djl.util.Platform;
import ai.djl.util.Utils;
import io.flowtell.internal.training.TrainingException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts the native library, from the jars alone. */
final class PyTorch {
    private static @Nullable Engine engine;

    private PyTorch() {}

    /** An owner of tensors, for the calling thread. PyTorch computes on that thread alone, and records no gradients until told. */
    static NDManager newManager() throws TrainingException {
        NDManager manager = engine().newBaseManager(Device.cpu());
        // A step's matrices are too small to share out, and one thread's sums do not depend on the number of cores.
        JniUtils.setNumThreads(1);
        JniUtils.setGradMode(false);
        return manager;
    }

    private static synchronized Engine engine() throws TrainingException {
        if (engine == null) {
            // Otherwise DJL asks a cloud's metadata service about the host, reports to its makers, and downloads what
            // it lacks.
            System.setProperty("ai.djl.offline", "true");
            System.setProperty("OPT_OUT_TRACKING", "true");
            System.getProperties().putIfAbsent("DJL_CACHE_DIR", cache().toString());
            // DJL looks for its parts with the thread's class loader, which need not know this module.
            Thread thread = Thread.currentThread();
            ClassLoader loader = thread.getContextClassLoader();
            thread.setContextClassLoader(PyTorch.class.getClassLoader());
            try {
                engine = start();
            } finally {
                thread.setContextClassLoader(loader);
            }
        }
        return engine;
    }

    private static Engine start() throws TrainingException {
        Platform platform = Platform.detectPlatform("pytorch");
        if (platform.isPlaceholder()) {
            throw new TrainingException("this build has no PyTorch for " + platform.getClassifier()
                    + "; train on Linux (x86-64 or ARM64) or an ARM Mac, and copy the model here");
        }
        try {
            return Engine.getEngine("PyTorch");
        } catch (EngineException | LinkageError e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new TrainingException(
                    "cannot start PyTorch (" + cause.toString().replaceAll("\\s+", " ")
                            + "); it needs glibc on Linux, and 500 MB in " + Utils.getEngineCacheDir()
                            + ", or in a folder that DJL_CACHE_DIR names");
        }
    }

    /** Where the native library is unpacked, once for all of a user's checkouts. */
    private static Path cache() {
        String caches = System.getenv("XDG_CACHE_HOME");
        String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
        return (caches == null || caches.isEmpty() ? Path.of(home, ".cache") : Path.of(caches)).resolve("flowtell");
    }
}
