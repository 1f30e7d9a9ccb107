package io.flowtell.internal.scheduler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * How much more memory this process could take, as Linux tells it: the least that the host and each cgroup above the
 * process have to spare. The page cache counts as spare, since reading a capture fills it. (The JDK's own figure counts it
 * as used.)
 */
public final class HostMemory {
    private static final long UNLIMITED = Long.MAX_VALUE;

    /** Version 1 writes "no limit" as nearly the largest long. */
    private static final long LARGEST_LIMIT = 1L << 62;

    private final File root;

    public HostMemory() {
        this(new File("/"));
    }

    HostMemory(File root) {
        this.root = root;
    }

    /** All that the host has; {@link Long#MAX_VALUE} where the system does not say. */
    public long totalBytes() {
        return hostBytes("MemTotal:");
    }

    /** {@link Long#MAX_VALUE} where the system does not say. */
    public long spareBytes() {
        long spare = hostBytes("MemAvailable:");
        for (String line : read(root, "proc/self/cgroup").split("\n", -1)) {
            String[] fields = line.split(":", 3);
            if (fields.length == 3 && (fields[1].isEmpty() || fields[1].equals("memory"))) {
                spare = Math.min(spare, spareAbove(new File(root, "sys/fs/cgroup/".concat(fields[1])), fields[2]));
            }
        }
        return spare;
    }

    private long hostBytes(String key) {
        long kilobytes = number(read(root, "proc/meminfo"), key, -1);
        return kilobytes < 0 ? UNLIMITED : kilobytes * 1024;
    }

    /** A container often sees its own cgroup as the top one, whatever its path is said to be. */
    private static long spareAbove(File mount, String cgroup) {
        long spare = UNLIMITED;
        for (File path = new File(cgroup); path != null; path = path.getParentFile()) {
            File folder = new File(mount, path.getPath());
            long limit = Math.min(
                    limit(folder, "memory.limit_in_bytes"),
                    Math.min(limit(folder, "memory.max"), limit(folder, "memory.high")));
            if (limit < LARGEST_LIMIT) {
                String stat = read(folder, "memory.stat");
                long used = number(stat, "total_rss ", number(stat, "anon ", 0))
                        + number(stat, "total_shmem ", number(stat, "shmem ", 0));
                spare = Math.min(spare, limit - used);
            }
        }
        return spare;
    }

    private static long limit(File folder, String name) {
        return number(read(folder, name), "", UNLIMITED);
    }

    /** The number after the key at the start of a line. */
    private static long number(String text, String key, long otherwise) {
        for (String line : text.split("\n", -1)) {
            if (line.startsWith(key)) {
                String word = line.substring(key.length()).strip().split(" ", 2)[0];
                return !word.isEmpty() && Character.isDigit(word.charAt(0)) ? Long.parseLong(word) : otherwise;
            }
        }
        return otherwise;
    }

    /** Empty for a file that this system lacks or hides. */
    private static String read(File folder, String name) {
        File file = new File(folder, name);
        if (!file.exists()) {
            return "";
        }
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException e) {
            return "";
        }
    }
}
