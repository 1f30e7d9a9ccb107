package io.flowtell.training;

import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the optional module that has PyTorch. */
public final class NetworkTrainers {
    /** Set by the launcher: a script that builds the module if it is missing or stale, and prints one line if it cannot. */
    private static final String FETCHER = "flowtell.fetchTorch";

    /** Kept, because a process can load a native library through only one class loader. */
    private static @Nullable NetworkTrainer trainer;

    private NetworkTrainers() {}

    /**
     * The trainer on the class path, or else the one in this checkout's torch/target. Under the launcher that is built first if need be,
     * with a message on standard error, so call this before showing progress.
     */
    public static synchronized NetworkTrainer load() throws TrainingException {
        if (trainer == null) {
            trainer = ServiceLoader.load(NetworkTrainer.class).findFirst().orElse(null);
        }
        if (trainer == null) {
            String fetcher = System.getProperty(FETCHER);
            if (fetcher != null) {
                fetch(fetcher);
            }
            trainer = loadBeside(ownLocation());
        }
        return trainer;
    }

    /** @param classes a jar or a folder, somewhere in the target folder of any module of the checkout */
    static NetworkTrainer loadBeside(Path classes) throws TrainingException {
        Path target = classes;
        while (target != null && !target.endsWith("target")) {
            target = target.getParent();
        }
        if (target == null) {
            throw missing();
        }
        try {
            URL[] jar = {
                target.resolve("../../torch/target/flowtell-torch.jar")
                        .normalize()
                        .toUri()
                        .toURL()
            };
            return ServiceLoader.load(
                            NetworkTrainer.class, new URLClassLoader(jar, NetworkTrainer.class.getClassLoader()))
                    .findFirst()
                    .orElseThrow(NetworkTrainers::missing);
        } catch (MalformedURLException | ServiceConfigurationError | LinkageError e) {
            throw new TrainingException("the module torch is damaged; delete torch/target, and train again", e);
        }
    }

    static void fetch(String script) throws TrainingException {
        ProcessBuilder builder = new ProcessBuilder(script).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        String complaint;
        try {
            Process process = builder.start();
            process.getOutputStream().close();
            complaint = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            if (process.waitFor() == 0) {
                return;
            }
        } catch (IOException e) {
            throw new TrainingException(
                    "cannot run " + script + ", which fetches PyTorch; restore it from the repository", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrainingException("interrupted while fetching PyTorch", e);
        }
        throw complaint.isEmpty() ? missing() : new TrainingException(complaint);
    }

    private static Path ownLocation() throws TrainingException {
        try {
            return Path.of(NetworkTrainers.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new TrainingException(
                    "cannot tell where Flowtell's jars are; put flowtell-torch.jar on the class path", e);
        }
    }

    private static TrainingException missing() {
        return new TrainingException(
                "training a recurrent network needs PyTorch; run scripts/fetch-torch in Flowtell's checkout, and train from there");
    }
}
