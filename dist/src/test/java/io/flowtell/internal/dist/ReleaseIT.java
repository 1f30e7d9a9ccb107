package io.flowtell.internal.dist;

import static io.flowtell.internal.capture.TestData.testdata;
import static io.flowtell.internal.dist.Installation.VERSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowtell.cli.Main;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.dist.Installation.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

class ReleaseIT {
    private static final String LOG_CLASSES = "-Xlog:class+load=info:file=classes.log";
    private static final String FROM_THE_CACHE = "io.flowtell.cli.Main source: shared objects file";

    private static Installation plain;
    private static Installation withRuntime;
    private static String sample;

    @TempDir
    Path home;

    @BeforeAll
    static void unpack(@TempDir Path folder) throws IOException {
        String platform = TestData.run("uname", "-sm").getFirst().replace(' ', '-');
        plain = Installation.unpack("", folder);
        withRuntime = Installation.unpack("-" + platform.toLowerCase(Locale.ROOT), folder);
        sample = plain.root().resolve("testdata/sample.pcap").toString();
    }

    @BeforeEach
    void moveIn() {
        Installation.giveToUser(home);
    }

    @Test
    void theRuntimeVariantStartsFromItsOwnJavaAndCacheAndWritesNothing() throws Exception {
        String options = LOG_CLASSES + " -XshowSettings:properties";
        Run run = withRuntime.run(home, Map.of("FLOWTELL_OPTS", options), "classify", sample);

        assertThat(run.succeeded().out()).contains("tls", "dns");
        assertThat(run.err()).contains("java.home = " + withRuntime.root().resolve("runtime"));
        assertThat(home.resolve("classes.log")).content().contains(FROM_THE_CACHE);
        assertThat(home.resolve(".cache")).doesNotExist();
    }

    @Test
    void theRuntimeVariantTrainsAndKeepsAState() throws Exception {
        TestData.run("cp", "-R", testdata("test").toString(), home.toString());
        Installation.giveToUser(home);

        flowtell("train", "test", "-o", "model", "--features", "proto").succeeded();
        Run run = flowtell("classify", "-m", "model", sample, "--rate", "5000", "--state", "state", "-o", "-");

        assertThat(run.succeeded().out()).contains(",dns,");
        assertThat(run.err()).doesNotContainIgnoringCase("warning");
        assertThat(home.resolve("state")).isNotEmptyFile();
    }

    @Test
    void aStateOnAJavaWithoutACompilerIsOneLineOfAdvice() throws Exception {
        Map<String, String> noCompiler =
                Map.of("FLOWTELL_OPTS", "--limit-modules=java.sql,jdk.management,jdk.unsupported,jdk.httpserver");

        Run run = withRuntime.run(home, noCompiler, "classify", sample, "--rate", "5000", "--state", "state");

        assertThat(run.status()).as(run.err()).isOne();
        assertThat(run.err()).contains("jdk.compiler", "use a JDK").doesNotContain("Exception");
        assertThat(home).isDirectoryNotContaining("glob:**/state*");
    }

    @Test
    void theRuntimeHasEveryModuleThatOurClassesName() throws IOException {
        List<String> args = new ArrayList<>(List.of("--print-module-deps", "--ignore-missing-deps", "--no-recursive"));
        args.add(plain.root().resolve("flowtell.jar").toString());
        libraries()
                .filter(name -> name.startsWith("flowtell-"))
                .forEach(name -> args.add(plain.root() + "/lib/" + name));
        StringWriter modules = new StringWriter();
        PrintWriter writer = new PrintWriter(modules, true);

        ToolProvider.findFirst("jdeps").orElseThrow().run(writer, writer, args.toArray(String[]::new));

        assertThat(modules.toString()).contains("jdk.incubator.vector");
        assertThat(withRuntime.root().resolve("runtime/release"))
                .content()
                .contains(modules.toString().strip().split(","));
    }

    @Test
    void onAJreThePlainVariantMakesOneCacheInTheUsersFolder() throws Exception {
        Map<String, String> environment = Map.of("JAVA_HOME", jre(), "FLOWTELL_OPTS", LOG_CLASSES);
        String starter = plain.root().resolve("share/starter.model").toString();

        Run first = plain.run(home, environment, "--version").succeeded();
        Run second = plain.run(home, environment, "classify", "-m", starter, sample);

        assertThat(first.out()).isEqualTo("flowtell " + VERSION + "\n");
        assertThat(first.err()).hasLineCount(1).contains("/.cache/flowtell/start-up/");
        assertThat(second.succeeded()).isEqualTo(flowtell("classify", "-m", starter, sample));
        assertThat(home.resolve("classes.log")).content().contains(FROM_THE_CACHE);
    }

    @Test
    void aCacheFolderOfAnotherUserIsLeftAlone() throws Exception {
        assumeTrue(Installation.AS_NOBODY, "only root can make another user's folder");
        Path shared = Files.createDirectory(home.resolve("shared"));
        TestData.run("chmod", "1777", shared.toString());

        Run run = plain.run(home, Map.of("JAVA_HOME", jre(), "XDG_CACHE_HOME", shared.toString()), "--version");

        assertThat(run.succeeded().err()).isEmpty();
        assertThat(shared).isEmptyDirectory();
    }

    @Test
    void aMissingAddOnIsNamedWithItsArchive() throws Exception {
        TestData.run("cp", "-R", testdata("test").toString(), home.toString());
        Installation.giveToUser(home);

        Run run = flowtell("train", "test", "-o", "model", "--method", "lstm");

        assertThat(run.status()).as(run.err()).isOne();
        assertThat(run.err()).hasLineCount(1).contains("flowtell-" + VERSION + "-torch.tar");
    }

    @Test
    void itShipsItsClassPathAndANoticeForEachLibrary() throws IOException {
        try (JarFile jar = new JarFile(plain.root().resolve("flowtell.jar").toFile())) {
            assertThat(libraries().map(name -> "lib/" + name))
                    .containsExactlyInAnyOrder(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" "));
        }
        assertThat(plain.root().resolve("THIRD-PARTY.txt"))
                .content()
                .contains(libraries()
                        .filter(name -> !name.startsWith("flowtell-"))
                        .toList());
        assertThat(plain.root().resolve("licenses/lightgbm4j.txt")).content().contains("Microsoft");
        assertThat(plain.root().resolve("deploy/flowtell.service")).content().contains("/bin/flowtell ");
    }

    @Test
    void theManPageHasEveryOptionOfEveryCommand() {
        String file = plain.root().resolve("share/man/man1/flowtell.1").toString();
        String page = String.join("\n", TestData.run("mandoc", "-Tascii", "-Wwarning", file))
                .replaceAll(".\\x08", "");

        for (CommandLine command : Main.withAllCommands().getSubcommands().values()) {
            String heading = "\nFLOWTELL " + command.getCommandName().toUpperCase(Locale.ROOT) + "\n";
            assertThat(page).contains(heading);
            String section =
                    page.substring(page.indexOf(heading) + heading.length()).split("\n(?=\\S)", 2)[0];
            assertThat(command.getCommandSpec().options())
                    .filteredOn(option -> !option.hidden() && !option.inherited())
                    .extracting(OptionSpec::longestName)
                    .allSatisfy(name -> assertThat(section).containsPattern("\n {7}(-\\w, )?" + name));
        }
        assertThat(page).doesNotContain("%n", "${");
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        assertThat(completions("cla")).containsExactly("classify");
        assertThat(completions("classify --metr")).containsExactly("--metrics");
    }

    private static List<String> completions(String typed) {
        String script = """
                source "$1"; COMP_LINE="flowtell $2"; COMP_WORDS=($COMP_LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_flowtell; printf '%s\\n' "${COMPREPLY[@]}"
                """;
        return TestData.run(
                "bash", "-c", script, "bash", plain.root() + "/share/bash-completion/completions/flowtell", typed);
    }

    private Run flowtell(String... args) throws IOException, InterruptedException {
        return withRuntime.run(home, Map.of(), args);
    }

    /** A Java without javac. */
    private static String jre() {
        Path runtime = withRuntime.root().resolve("runtime");
        assertThat(runtime.resolve("bin/javac")).doesNotExist();
        return runtime.toString();
    }

    private static Stream<String> libraries() {
        return Stream.of(plain.root().resolve("lib").toFile().list());
    }
}
