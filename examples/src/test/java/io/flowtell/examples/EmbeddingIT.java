package io.flowtell.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Does what docs/api.md says, on a copy of the sources and with a Maven repository of its own. */
class EmbeddingIT {
    private static final Path ROOT = Path.of(System.getProperty("flowtell.root"));
    private static final String VERSION = System.getProperty("flowtell.version");
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";

    /** Kept between runs, for the sake of what only this test downloads. */
    private static final Path REPOSITORY = Path.of("target/repository").toAbsolutePath();

    @TempDir
    static Path copy;

    private static Path example;
    private static String manual;

    @BeforeAll
    static void installAndBuildTheExample() throws Exception {
        manual = Files.readString(ROOT.resolve("docs/api.md"));
        example = copy.resolve("examples/embedding");
        linkDownloads();
        TestData.run(
                "sh",
                "-c",
                "cd \"$1\" && tar -c --exclude=target -f - .mvn pom.xml */pom.xml */src examples | tar -xf - -C \"$2\"",
                "sh",
                ROOT.toString(),
                copy.toString());

        maven(copy, found("(?m)^    mvn (install .*)$").getFirst().split(" "));
        maven(example, "package");
    }

    @Test
    void theExampleProjectRuns() throws Exception {
        String output =
                run(example, List.of(JAVA, "-jar", "target/top-talkers.jar", "" + TestData.testdata("sample.pcap")));

        assertThat(output.lines().filter(line -> line.matches("\\S+ [a-z]\\S* \\d+")))
                .as(output)
                .hasSize(10)
                .anyMatch(line -> line.contains(" tls "));
    }

    @Test
    void theManualsExamplesPrintWhatItShows() throws Exception {
        List<String> programs = found("(?s)```java\n(.*?)```");
        List<String> outputs = found("(?s)```text\n(.*?)```");
        assertThat(programs).isNotEmpty().hasSameSizeAs(outputs);
        assertThat(manual).contains("<version>" + VERSION + "</version>");

        for (int i = 0; i < programs.size(); i++) {
            List<String> command = new ArrayList<>(List.of(JAVA, "-XX:TieredStopAtLevel=1"));
            found("(?m)^\\| `(--[^`]+)` \\|").forEach(flag -> command.addAll(List.of(flag.split(" "))));
            Path source = Files.writeString(copy.resolve("Example.java"), programs.get(i));
            command.addAll(List.of("-cp", example + "/target/dependency/*", source.toString()));

            assertThat(run(ROOT, command).replaceAll("(?im)^warning: using incubator .*\n", ""))
                    .isEqualTo(outputs.get(i));
        }
    }

    @Test
    void theApiInstallsWithSourcesAndTheJavadocOfItsPackageAlone() throws IOException {
        assertThat(entries("pipeline", "sources")).contains("io/flowtell/Flowtell.java");
        assertThat(entries("pipeline", "javadoc"))
                .contains("io/flowtell/Flowtell.html", "io/flowtell/Verdict.html")
                .noneMatch(name -> name.matches("(?i).*internal.*"));
    }

    @Test
    void anInternalArtifactSaysThatItIs() throws IOException {
        assertThat(entries("capture", "sources")).contains("io/flowtell/internal/capture/PacketDecoder.java");
        assertThat(entries("capture", "javadoc"))
                .filteredOn(name -> name.endsWith(".html"))
                .containsExactly("index.html");
        assertThat(installed("capture", ".pom")).content().contains("<description>Internal.");
    }

    /** Lends the libraries and plugins that Maven already has, but for Flowtell's own. Maven never rewrites such files. */
    private static void linkDownloads() throws IOException {
        TestData.run("rm", "-rf", REPOSITORY.resolve("io/flowtell").toString());
        Path downloads = Path.of(System.getProperty("flowtell.downloads")).toRealPath();
        for (String found : TestData.run(
                "find",
                downloads.toString(),
                "(",
                "-name",
                "*.jar",
                "-o",
                "-name",
                "*.pom",
                ")",
                "!",
                "-path",
                "*SNAPSHOT*")) {
            Path file = downloads.relativize(Path.of(found));
            Path link = REPOSITORY.resolve(file);
            if (!file.startsWith("io/flowtell") && !Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
                Files.createDirectories(link.getParent());
                Files.createSymbolicLink(link, Path.of(found));
            }
        }
    }

    private static List<String> found(String pattern) {
        return Pattern.compile(pattern)
                .matcher(manual)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static Path installed(String module, String ending) {
        String artifact = "flowtell-" + module;
        return REPOSITORY.resolve("io/flowtell", artifact, VERSION, artifact + "-" + VERSION + ending);
    }

    private static List<String> entries(String module, String classifier) throws IOException {
        try (ZipFile jar =
                new ZipFile(installed(module, "-" + classifier + ".jar").toFile())) {
            return jar.stream().map(ZipEntry::getName).toList();
        }
    }

    private static void maven(Path folder, String... args) throws IOException, InterruptedException {
        Stream<String> maven =
                Stream.of(System.getProperty("flowtell.maven"), "-B", "-q", "-Dmaven.repo.local=" + REPOSITORY);
        run(folder, Stream.concat(maven, Stream.of(args)).toList());
    }

    /** Returns standard output and error together. */
    private static String run(Path folder, List<String> command) throws IOException, InterruptedException {
        Path log = copy.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().removeIf(name -> name.matches("MAVEN_(PROJECTBASEDIR|BASEDIR|ARGS|OPTS)"));
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = builder.start();
        try {
            assertThat(process.waitFor(10, TimeUnit.MINUTES))
                    .as("%s ends", command)
                    .isTrue();
            String output = Files.readString(log);
            assertThat(process.exitValue()).as("%s%n%s", command, output).isZero();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
