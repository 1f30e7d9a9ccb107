package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.NetfilterSocket.EPERM;

import java.io.IOException;

/** The requests that take a netfilter queue and release its packets. The names are those of {@code nfnetlink_queue.h}. */
public final class NetfilterQueue {
    public static final int MAX_NUMBER = 0xFFFF;

    static final int NFQNL_MSG_PACKET = 0x300;
    static final int REQUEST_BYTES = 128;

    private static final int NFQNL_MSG_CONFIG = 0x302;
    private static final int NFQNL_MSG_VERDICT_BATCH = 0x303;
    private static final int NFQA_VERDICT_HDR = 2;
    private static final int NFQA_CFG_CMD = 1;
    private static final int NFQA_CFG_PARAMS = 2;
    private static final int NFQA_CFG_QUEUE_MAXLEN = 3;
    private static final int NFQA_CFG_MASK = 4;
    private static final int NFQA_CFG_FLAGS = 5;
    private static final int NFQNL_CFG_CMD_BIND = 1;
    private static final int NFQNL_CFG_CMD_PF_BIND = 3;
    private static final int NFQNL_COPY_PACKET = 2;
    private static final int NFQA_CFG_F_FAIL_OPEN = 1;
    private static final int NFQA_CFG_F_GSO = 4;
    private static final long NF_ACCEPT = 1;

    /** Holds IP and TCP headers with all their options. */
    private static final long COPY_BYTES = 256;

    /**
     * Room for a few thousand packets. This is the queue's only limit, because a packet that finds the socket full leaves a
     * gap in the ids, while one that finds the queue too long leaves no trace.
     */
    private static final int SOCKET_BYTES = 2 << 20;

    private NetfilterQueue() {}

    /** Whether some socket has the queue. Call {@link #checkAccess} first, as for {@link QueueSource}. */
    public static boolean isTaken(int number) throws IOException {
        return ask(configuration(number)) == EPERM;
    }

    static void bind(NetfilterSocket socket, int number) throws IOException {
        socket.growReceiveBuffer(SOCKET_BYTES);
        int flags = NFQA_CFG_F_FAIL_OPEN | NFQA_CFG_F_GSO;
        int error = socket.ask(command(number, NFQNL_CFG_CMD_BIND)
                .put(NFQA_CFG_PARAMS, Integer.BYTES + 1, COPY_BYTES << Byte.SIZE | NFQNL_COPY_PACKET)
                .put(NFQA_CFG_QUEUE_MAXLEN, Integer.BYTES, Integer.MAX_VALUE)
                .put(NFQA_CFG_MASK, Integer.BYTES, flags)
                .put(NFQA_CFG_FLAGS, Integer.BYTES, flags));
        if (error == EPERM) {
            throw new CaptureException("another program has queue " + number + "; stop it, or choose another --queue");
        }
        Libc.check(-error, "take queue " + number);
    }

    /** Writes the request that lets every packet up to this id go on its way, unchanged. */
    static NetlinkWriter acceptUpTo(NetlinkWriter writer, int number, int id) {
        return writer.begin(NFQNL_MSG_VERDICT_BATCH, 0, 0, number)
                .put(NFQA_VERDICT_HDR, Long.BYTES, NF_ACCEPT << Integer.SIZE | Integer.toUnsignedLong(id));
    }

    /** Throws if this process could have no queue at all. A request for one would fail just as if it were in use. */
    public static void checkAccess() throws IOException {
        int error = ask(command(0, NFQNL_CFG_CMD_PF_BIND));
        if (error == EPERM) {
            throw new CaptureException("inline mode needs CAP_NET_ADMIN; run it as root, or give its service"
                    + " AmbientCapabilities=CAP_NET_ADMIN");
        }
        if (error != 0) {
            throw new CaptureException("this kernel has no netfilter queue; load it with modprobe nfnetlink_queue");
        }
    }

    private static int ask(NetlinkWriter request) throws IOException {
        try (NetfilterSocket socket = new NetfilterSocket()) {
            return socket.ask(request);
        }
    }

    private static NetlinkWriter command(int number, long command) {
        return configuration(number).put(NFQA_CFG_CMD, Integer.BYTES, command << (Integer.SIZE - Byte.SIZE));
    }

    private static NetlinkWriter configuration(int number) {
        return new NetlinkWriter(REQUEST_BYTES).begin(NFQNL_MSG_CONFIG, 0, 0, number);
    }
}
