package io.flowtell.internal.training;

import io.github.metarank.lightgbm4j.LGBMBooster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.agrona.IoUtil;

/** Loads LightGBM's native library. Call it before touching any class of the binding. */
public final class LightGbmLibrary {
    private static final String TEMPORARY_FOLDER = "java.io.tmpdir";

    private static boolean loaded;

    private LightGbmLibrary() {}

    /**
     * The binding unpacks the library under a fixed name in the temporary folder. There another user could swap it, and a
     * second run would overwrite it under the first, so the binding is shown a private folder while it loads.
     */
    public static synchronized void load() throws IOException {
        if (loaded) {
            return;
        }
        Path folder = Files.createTempDirectory("flowtell-lightgbm");
        String shared = System.setProperty(TEMPORARY_FOLDER, folder.toString());
        try {
            LGBMBooster.loadNative();
            loaded = LGBMBooster.isNativeLoaded();
        } catch (LinkageError e) {
            throw new TrainingException(advice(), e);
        } finally {
            System.setProperty(TEMPORARY_FOLDER, shared);
            IoUtil.delete(folder.toFile(), true);
        }
        if (!loaded) {
            throw new TrainingException(advice());
        }
    }

    private static String advice() {
        return "cannot load LightGBM; it needs the OpenMP runtime (apt install libgomp1, brew install libomp)"
                + " and a temporary folder that allows execution";
    }
}
