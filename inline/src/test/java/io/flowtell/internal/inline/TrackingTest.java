package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrackingTest {
    @Test
    void onlyASuddenFallIsAFlush(@TempDir Path folder) throws IOException {
        Tracking tracking = new Tracking(folder);
        List<Boolean> flushed = new ArrayList<>();
        for (int count : new int[] {1000, 700, 20, 15, 900}) {
            Files.writeString(folder.resolve("nf_conntrack_count"), count + "\n");
            flushed.add(tracking.wasFlushed());
        }

        assertThat(flushed).containsExactly(false, false, true, false, false);
    }
}
