package io.flowtell.internal.inline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The iptables programs of one IP version. */
record Iptables(String program, String restoreProgram) {
    private static final Path IPV6_ADDRESSES = Path.of("/proc/net/if_inet6");

    /** For the lock that the legacy programs share. */
    private static final String WAIT_SECONDS = "5";

    /** For IPv4, and for IPv6 unless it is switched off, which leaves even the loopback without an address. */
    static List<Iptables> ofThisHost() throws IOException {
        return Files.exists(IPV6_ADDRESSES) && !Files.readString(IPV6_ADDRESSES).isEmpty()
                ? List.of(named("iptables"), named("ip6tables"))
                : List.of(named("iptables"));
    }

    MangleTable list() throws IOException {
        return new MangleTable(Programs.run(List.of(program, "-w", WAIT_SECONDS, "-t", "mangle", "-S"), ""));
    }

    void apply(String transaction) throws IOException {
        try {
            Programs.run(List.of(restoreProgram, "-w", WAIT_SECONDS, "--noflush"), transaction);
        } catch (IOException e) {
            throw new IOException(e.getMessage() + "; check that the kernel has the modules for --dry-run's rules", e);
        }
    }

    private static Iptables named(String name) throws IOException {
        return new Iptables(Programs.find(name, "iptables"), Programs.find(name + "-restore", "iptables"));
    }
}
