package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CaptureFilesTest {
    @TempDir
    Path folder;

    @Test
    void aFolderGivesItsVisibleFilesWithNumbersInOrderOfValue() throws IOException {
        List<String> ordered = List.of("a.pcap", "a.pcap1", "a.pcap2", "a.pcap10", "day9/b-2", "day9/b-011", "day10/a");
        for (String name : Stream.concat(ordered.reversed().stream(), Stream.of(".hidden", ".git/a.pcap"))
                .toList()) {
            write(name);
        }

        assertThat(CaptureInput.expand(List.of(folder)))
                .map(CaptureInput::path)
                .isEqualTo(ordered.stream().map(folder::resolve).toList());
    }

    @Test
    void rotatedFilesFormOneStream() throws IOException {
        write("1", 0, 1000);
        write("2", 1000, 2000);
        write("3");
        write("4", 1950, 3000);
        write("5", 900_000);

        Captures.Reading reading = new Captures.Reading().read(folder);

        assertThat(reading.packets())
                .map(packet -> (packet.timestampNs() - START_NS) / 1_000_000)
                .containsExactly(0L, 1000L, 1000L, 2000L, 1950L, 3000L, 900_000L);
        assertThat(reading.restarts()).isEmpty();
        assertThat(reading.warnings()).isEmpty();
    }

    @Test
    void aFileWhoseTimeGoesBackStartsAfresh() throws IOException {
        Path[] files = {write("later", 0, 5000), write("empty"), write("earlier", 4000, 6000)};

        assertThat(new Captures.Reading().read(files).restarts()).containsExactly(2);
    }

    @Test
    void aShortFileGivenTwiceStartsAfresh() throws IOException {
        Path file = write("short", 0, 1, 2);

        assertThat(new Captures.Reading().read(file, file).restarts()).containsExactly(3);
    }

    @Test
    void readingGoesOnAfterACutFile() throws IOException {
        Path cut = write("1", 0, 1);
        Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), (int) Files.size(cut) - 1));
        write("2", 2, 3);

        assertThat(Captures.read(folder)).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"'', is empty", "some notes, is not a pcap or pcapng capture"})
    void anotherKindOfFileIsPassedOverInAFolderAndRefusedByName(String content, String problem) throws IOException {
        Path notes = Files.writeString(folder.resolve("a.txt"), content);
        write("b.pcap", 0);

        Captures.Reading reading = new Captures.Reading().read(folder);

        assertThat(reading.packets()).hasSize(1);
        assertThat(reading.warnings()).containsExactly(notes + " " + problem + "; passed over");
        assertThatThrownBy(() -> Captures.read(notes))
                .isInstanceOf(CaptureException.class)
                .hasMessageStartingWith(notes + " " + problem);
    }

    @Test
    void aMissingFileIsReportedBeforeAnyIsRead() throws IOException {
        List<Path> paths = List.of(write("present", 0), folder.resolve("absent"));

        assertThatThrownBy(() -> CaptureInput.expand(paths))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageEndingWith("absent");
    }

    private Path write(String name, long... millis) throws IOException {
        Conversation conversation = Conversation.udp();
        for (long time : millis) {
            conversation.at(START_NS + time * 1_000_000).data(10);
        }
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.write(file, Captures.pcap(conversation.packets()));
    }
}
