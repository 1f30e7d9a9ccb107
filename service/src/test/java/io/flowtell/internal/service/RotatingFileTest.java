package io.flowtell.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RotatingFileTest {
    @TempDir
    Path folder;

    @Test
    void everyWayOfRotatingStartsAFileWithItsHeader() throws IOException {
        Path path = folder.resolve("rows.csv");
        try (RotatingFile file = new RotatingFile(path, "head\n")) {
            file.write(UTF_8.encode("1\n"));
            Files.move(path, folder.resolve("moved"));
            file.write(UTF_8.encode("2\n"));
            Files.move(path, folder.resolve("replaced"));
            Files.createFile(path);
            file.write(UTF_8.encode("3\n"));
            Files.copy(path, folder.resolve("copied"));
            Files.write(path, new byte[0]);
            file.write(UTF_8.encode("4\n"));
        }

        assertThat(folder.resolve("moved")).hasContent("head\n1");
        assertThat(folder.resolve("replaced")).hasContent("head\n2");
        assertThat(folder.resolve("copied")).hasContent("head\n3");
        assertThat(path).hasContent("head\n4");
    }

    @Test
    void aRestartKeepsTheRowsBeforeItAndEndsOneThatWasCut() throws IOException {
        Path path = Files.writeString(folder.resolve("rows.csv"), "head\n1\n2,cu");
        for (String row : new String[] {"3\n", "4\n"}) {
            try (RotatingFile file = new RotatingFile(path, "head\n")) {
                file.write(UTF_8.encode(row));
            }
        }

        assertThat(path).hasContent("head\n1\n2,cu\n3\n4");
    }

    @ParameterizedTest
    @CsvSource({"'a,b', 'a,b,c'", "'', 'a,b'", "a, '{}'"})
    void aFileOfOtherRowsIsRefusedAndLeftAlone(String header, String content) throws IOException {
        Path path = Files.writeString(folder.resolve("rows"), content + "\n");

        assertThatThrownBy(() -> new RotatingFile(path, header.isEmpty() ? "" : header + "\n"))
                .hasMessageContaining("holds other rows");
        assertThat(path).hasContent(content);
    }
}
