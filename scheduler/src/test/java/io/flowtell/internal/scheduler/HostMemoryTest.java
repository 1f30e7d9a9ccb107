package io.flowtell.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class HostMemoryTest {
    @TempDir
    Path root;

    @Test
    void aSystemThatSaysNothingSetsNoLimit() {
        assertThat(spare()).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void withoutACgroupLimitTheHostDecides() throws IOException {
        write("proc/meminfo", "MemTotal:  9000 kB\nMemFree:  10 kB\nMemAvailable:    4000 kB\n");
        write("proc/self/cgroup", "4:memory:/a\n0::/a\n");
        write("sys/fs/cgroup/a/memory.max", "max\n");
        write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "9223372036854771712\n");

        assertThat(spare()).isEqualTo(4000 * 1024);
        assertThat(new HostMemory(root.toFile()).totalBytes()).isEqualTo(9000 * 1024);
    }

    @Test
    void theTightestCgroupAboveDecidesAndItsPageCacheIsSpare() throws IOException {
        write("proc/meminfo", "MemAvailable: 4000 kB\n");
        write("proc/self/cgroup", "0::/slice/unit\n");
        write("sys/fs/cgroup/slice/unit/memory.max", "90000\n");
        write("sys/fs/cgroup/slice/unit/memory.high", "80000\n");
        write("sys/fs/cgroup/slice/unit/memory.stat", "anon 10000\nfile 60000\nshmem 500\nanon_thp 7\n");
        assertThat(spare()).isEqualTo(69_500);

        write("sys/fs/cgroup/slice/memory.max", "100000\n");
        write("sys/fs/cgroup/slice/memory.stat", "inactive_anon 3\nanon 70000\n");
        assertThat(spare()).isEqualTo(30_000);
    }

    @Test
    void aVersionOneContainerFindsItsCgroupAtTheTop() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", "50000\n");
        write(
                "sys/fs/cgroup/memory/memory.stat",
                "rss 1\nshmem 2\ntotal_cache 9000\ntotal_rss 20000\ntotal_shmem 1000\n");

        assertThat(spare()).isEqualTo(29_000);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void readsThisHost() {
        assertThat(new HostMemory().spareBytes()).isBetween(1L << 20, 1L << 50);
    }

    private long spare() {
        return new HostMemory(root.toFile()).spareBytes();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text);
    }
}
