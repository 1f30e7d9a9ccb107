package io.flowtell.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileWatchTest {
    @Test
    void aChangeIsReportedOnceAndOnlyWhenItHasSettled(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("policy"), "a");
        FileWatch watch = new FileWatch(List.of(file));
        assertThat(watch.hasChanged()).isFalse();

        Files.writeString(file, "");
        assertThat(watch.hasChanged()).isFalse();
        Files.writeString(file, "abc");
        assertThat(watch.hasChanged()).isFalse();

        assertThat(watch.hasChanged()).isTrue();
        assertThat(watch.hasChanged()).isFalse();
    }
}
