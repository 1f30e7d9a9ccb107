package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionalModulesTest {
    @TempDir
    Path folder;

    @Test
    void theScriptsComplaintBecomesTheError() throws IOException {
        String script = script("echo no network for $1; exit 1");

        assertThatThrownBy(() -> OptionalModules.fetch(Runnable.class, "torch", script))
                .isInstanceOf(IOException.class)
                .hasMessage("no network for torch");
    }

    @Test
    void aJarWithoutTheServiceIsNamed() throws IOException {
        String script = script("echo /opt/flowtell-$1.jar");

        assertThatThrownBy(() -> OptionalModules.fetch(Runnable.class, "torch", script))
                .hasMessageStartingWith("/opt/flowtell-torch.jar is damaged");
    }

    @Test
    void aProgramWithoutTheLauncherIsToldOfTheJar() {
        assertThatThrownBy(() -> OptionalModules.load(Runnable.class, "torch"))
                .hasMessageContaining("put flowtell-torch.jar on the class path");
    }

    private String script(String body) throws IOException {
        Path file = Files.writeString(folder.resolve("fetch"), "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }
}
