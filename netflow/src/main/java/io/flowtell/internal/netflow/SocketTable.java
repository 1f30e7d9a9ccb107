package io.flowtell.internal.netflow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * What Linux's {@code /proc/net/udp} says of the sockets on one local port. Elsewhere, both are 0.
 *
 * @param queuedBytes waiting to be read, as the kernel charges them
 * @param drops datagrams that found no room, since the sockets were opened
 */
record SocketTable(long queuedBytes, long drops) {
    private static final int LOCAL_ADDRESS = 1;
    private static final int QUEUES = 4;
    private static final int INODE = 9;
    private static final int DROPS = 12;

    /** Of any process. */
    static SocketTable ofPort(int port) {
        return read(port, false);
    }

    /** Of this process, though another may have the same port at another address. */
    static SocketTable ofOwnPort(int port) {
        return read(port, true);
    }

    private static SocketTable read(int port, boolean own) {
        String suffix = ":" + HexFormat.of().withUpperCase().toHexDigits((short) port);
        List<String[]> sockets = new ArrayList<>();
        for (String table : List.of("/proc/net/udp", "/proc/net/udp6")) {
            try {
                for (String line : Files.readAllLines(Path.of(table))) {
                    String[] columns = line.contains(suffix) ? line.strip().split(" +", -1) : new String[0];
                    if (columns.length > DROPS && columns[LOCAL_ADDRESS].endsWith(suffix)) {
                        sockets.add(columns);
                    }
                }
            } catch (IOException _) {
                // This system has no such table.
            }
        }
        long queued = 0;
        long drops = 0;
        for (String[] columns : sockets) {
            if (!own || sockets.size() == 1 || isOwn(columns[INODE])) {
                queued += Long.parseLong(columns[QUEUES].substring(columns[QUEUES].indexOf(':') + 1), 16);
                drops += Long.parseLong(columns[DROPS]);
            }
        }
        return new SocketTable(queued, drops);
    }

    private static boolean isOwn(String inode) {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.anyMatch(descriptor -> target(descriptor).equals("socket:[" + inode + "]"));
        } catch (IOException _) {
            return false;
        }
    }

    private static String target(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException _) {
            return "";
        }
    }
}
