package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher and scripts/fetch in a checkout of empty files, with stand-ins for Maven and Java that note their calls. */
class FetchingTest {
    private static final String FETCH = "scripts/fetch";

    @TempDir
    Path root;

    private record Result(int status, String out, String err) {}

    @BeforeEach
    void makeCheckout() throws IOException {
        for (String script : List.of("flowtell", FETCH, "scripts/common.sh", "scripts/jvm.sh")) {
            Files.copy(
                    Path.of(System.getProperty("flowtell.root"), script),
                    place(script),
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
        Files.createFile(place("pom.xml"));
        for (String module : List.of("inference", "training", "cli", "torch")) {
            Files.createFile(place(module + "/pom.xml"));
            Files.createDirectories(place(module + "/src/main"));
        }
        Files.writeString(place("jdk/release"), "JAVA_VERSION=25\n");
        program("javac", "");
        program("java", "case $* in *AOTCacheOutput*) echo cache >>calls ;; *) echo \"$@\" ;; esac");
        program("uname", "echo Linux x86_64");
        program("mvn", """
                case $* in
                  *'-pl cli '*) echo cli >>calls; touch cli/target/flowtell.jar ;;
                  *'-pl torch '*) echo torch >>calls; cd torch/target; mkdir -p lib; touch flowtell-torch.jar lib/pytorch-native-cpu.jar ;;
                esac""");
    }

    @Test
    void theLauncherNeverBuildsTheModuleNorMindsItsChanges() throws Exception {
        run("flowtell", "classify");
        change("torch/src/main");

        assertThat(run("flowtell", "train").out)
                .contains("-Dflowtell.fetch=" + root.toRealPath().resolve(FETCH));
        assertThat(calls()).containsExactly("cli", "cache");
    }

    @Test
    void everySpellingOfTheLauncherSharesOneCache() throws Exception {
        Files.createSymbolicLink(root.resolve("link"), root);

        List<String> commands = new ArrayList<>();
        for (String spelling : List.of("cli/../flowtell", "flowtell", "link/flowtell", "./scripts/../flowtell")) {
            commands.add(run(spelling, "classify").out);
        }

        assertThat(commands).containsOnly(commands.getFirst());
        assertThat(calls()).containsExactly("cli", "cache");
    }

    @Test
    void aJarThatIsOlderThanItsCacheGetsANewOne() throws Exception {
        run("flowtell", "classify");
        change("cli/target/flowtell.aot.stamp");

        run("flowtell", "classify");
        run("flowtell", "classify");

        assertThat(calls()).containsExactly("cli", "cache", "cache");
    }

    @Test
    void fetchesOnceAndBuildsAgainAfterAChange() throws Exception {
        assertThat(run(FETCH, "torch").err).contains("fetching PyTorch", "MB");
        assertThat(run(FETCH, "torch"))
                .isEqualTo(new Result(0, root.toRealPath() + "/torch/target/flowtell-torch.jar\n", ""));
        change("torch/src/main");

        assertThat(run(FETCH, "torch").err).contains("after a change").doesNotContain("fetching");
        assertThat(calls()).containsExactly("torch", "torch");
    }

    @Test
    void aFailedDownloadIsOneLineAndIsTriedAgain() throws Exception {
        program(
                "mvn",
                "echo torch >>calls; echo '[ERROR] Could not resolve dependencies'; echo '[ERROR] more'; exit 1");

        Result result = run(FETCH, "torch");
        run(FETCH, "torch");

        assertThat(result.status).isOne();
        assertThat(result.out).hasLineCount(1).contains("cannot download PyTorch", "network");
        assertThat(calls()).hasSize(2);
    }

    @Test
    void anUnsupportedPlatformDownloadsNothing() throws Exception {
        program("uname", "echo Darwin x86_64");

        Result result = run(FETCH, "torch");

        assertThat(result.status).isOne();
        assertThat(result.out).hasLineCount(1).contains("no PyTorch for Darwin x86_64");
        assertThat(root.resolve("calls")).doesNotExist();
    }

    private Result run(String script, String... args) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(root + "/" + script)
                .directory(root.toFile())
                .redirectOutput(root.resolve("out").toFile())
                .redirectError(root.resolve("err").toFile());
        builder.command().addAll(List.of(args));
        builder.environment().put("JAVA_HOME", root.resolve("jdk").toString());
        builder.environment().put("PATH", root.resolve("jdk/bin") + File.pathSeparator + System.getenv("PATH"));
        int status = builder.start().waitFor();
        return new Result(status, Files.readString(root.resolve("out")), Files.readString(root.resolve("err")));
    }

    private List<String> calls() throws IOException {
        return Files.readAllLines(root.resolve("calls"));
    }

    private void change(String name) throws IOException {
        Files.setLastModifiedTime(
                root.resolve(name), FileTime.from(Instant.now().plusSeconds(60)));
    }

    private Path program(String name, String body) throws IOException {
        Path file = Files.writeString(place("jdk/bin/" + name), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Path place(String name) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        return root.resolve(name);
    }
}
