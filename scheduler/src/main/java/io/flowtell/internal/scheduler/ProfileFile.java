package io.flowtell.internal.scheduler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.flowtell.internal.inference.AtomicFile;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Properties;
import java.util.stream.Stream;

/** Stores the profile of one model on this host, as Java properties. docs/scheduler.md lists the keys. */
public final class ProfileFile {
    private static final String VERSION = "1";
    private static final int MAX_BYTES = 16 << 20;
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");

    private final Model model;
    private final String modelId;
    private final String host;

    /** For the model as its file holds it. */
    public ProfileFile(Model model) throws IOException {
        this(model, thisHost());
    }

    ProfileFile(Model model, String host) throws IOException {
        this.model = model;
        this.host = host;
        modelId = HexFormat.of().toHexDigits(ModelFile.fingerprint(model));
    }

    /** A file name that is this model's and this host's alone. */
    public String name() {
        return modelId + "-" + HexFormat.of().toHexDigits(host.hashCode()) + ".profile";
    }

    public void write(Profile profile, Path file) throws IOException {
        Properties properties = new Properties();
        properties.setProperty("format", VERSION);
        properties.setProperty("host", host);
        properties.setProperty("model", modelId);
        for (Combination combination : profile.combinations()) {
            String key = key(combination.classifier(), combination.batchSize());
            properties.setProperty(key + ".ns", Long.toString((long) Math.ceil(combination.decisionNs())));
            properties.setProperty(key + ".bytes", Long.toString(combination.workerBytes()));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        properties.store(bytes, "Written by flowtell profile");
        AtomicFile.write(file, bytes.toByteArray());
    }

    /** Throws, with the remedy, if the file is not a whole profile of this model on this host. */
    public Profile read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw unusable(file, "is a folder");
        }
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            properties.load(new ByteArrayInputStream(in.readNBytes(MAX_BYTES)));
            if (!VERSION.equals(properties.getProperty("format"))) {
                throw unusable(file, "is not a profile that this Flowtell reads");
            }
            if (!modelId.equals(properties.getProperty("model"))) {
                throw unusable(file, "is the profile of another model");
            }
            if (!host.equals(properties.getProperty("host"))) {
                throw unusable(file, "was measured on another host (" + properties.getProperty("host") + ")");
            }
            return Profile.of(model, new Profile.Costs() {
                @Override
                public double decisionNs(int classifier, int batchSize) {
                    return (double) positive(properties, key(classifier, batchSize) + ".ns");
                }

                @Override
                public long workerBytes(int classifier, int batchSize) {
                    return positive(properties, key(classifier, batchSize) + ".bytes");
                }
            });
        } catch (IllegalArgumentException e) {
            throw unusable(file, "is damaged or no profile");
        }
    }

    private String key(int classifier, int batchSize) {
        return model.classifiers().get(classifier).name() + "." + batchSize;
    }

    /** The bound keeps sums and products of figures from overflowing. */
    private static long positive(Properties properties, String key) {
        long value = Long.parseLong(properties.getProperty(key, "").strip());
        if (value < 1 || value > 1L << 48) {
            throw new IllegalArgumentException(key);
        }
        return value;
    }

    private static IOException unusable(Path file, String why) {
        return new IOException(file + " " + why + "; make a new one with flowtell profile");
    }

    /** What decides how fast one worker is. Not the host's name, which each container has anew. */
    private static String thisHost() throws IOException {
        String processor = System.getProperty("os.name") + " " + System.getProperty("os.arch");
        if (Files.exists(CPU_INFO)) {
            try (Stream<String> lines = Files.lines(CPU_INFO, ISO_8859_1)) {
                processor += lines.takeWhile(line -> !line.isEmpty())
                        .filter(line -> line.matches("(cpu family|model|model name|CPU part)\\s*:.*"))
                        .map(line -> " " + line.substring(line.indexOf(':') + 1).strip())
                        .reduce("", String::concat);
            }
        }
        return processor + ", Java " + Runtime.version().feature();
    }
}
