package io.flowtell.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What the figures were measured on. */
final class Machine {
    private static final Path CPU_INFO = Path.of("/proc/cpuinfo");
    private static final String ARCHITECTURE = System.getProperty("os.arch");

    private Machine() {}

    static boolean isX86() {
        return List.of("amd64", "x86_64").contains(ARCHITECTURE);
    }

    static String describe() throws IOException {
        List<String> cpuInfo = Files.isReadable(CPU_INFO) ? Files.readAllLines(CPU_INFO) : List.of();
        String processor = cpuInfo.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(ARCHITECTURE);
        boolean avx512 = cpuInfo.stream().anyMatch(line -> line.contains("avx512bw"));
        return processor + (avx512 ? " with AVX-512, " : ", ")
                + Runtime.getRuntime().availableProcessors() + " cores, " + System.getProperty("os.name") + ", JDK "
                + Runtime.version() + " (" + System.getProperty("java.vendor") + ")";
    }

    /** What the calling thread has used so far. */
    static double processorSeconds() {
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
    }
}
