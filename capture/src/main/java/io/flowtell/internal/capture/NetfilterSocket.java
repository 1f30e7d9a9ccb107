package io.flowtell.internal.capture;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A netlink socket to Linux's netfilter. The kernel handles a request within the call that sends it, so its answers can be
 * received straight afterwards. Only {@link #await} waits. It belongs to one thread at a time.
 */
public final class NetfilterSocket implements AutoCloseable {
    /** The most messages that one {@link #receive} takes. */
    public static final int BATCH = 64;

    public static final int ENOENT = 2;

    static final int EPERM = 1;
    static final int ENOBUFS = 105;

    private static final int AF_NETLINK = 16;
    private static final int SOCK_RAW_CLOEXEC = 3 | 0x80000;
    private static final int NETLINK_NETFILTER = 12;
    private static final int SOL_SOCKET = 1;
    private static final int SO_RCVBUF = 8;
    private static final int SO_RCVBUFFORCE = 33;
    private static final int MSG_DONTWAIT = 0x40;
    private static final int NLMSG_ERROR = 2;
    private static final int ERROR_CODE = 16;

    /** Each message has a slot of this size, which is ample for a queued packet's first bytes. */
    private static final int SLOT_BYTES = 1024;

    // The layouts of struct mmsghdr and struct iovec.
    private static final int MMSGHDR_BYTES = 64;
    private static final int MSG_IOV = 16;
    private static final int MSG_IOVLEN = 24;
    private static final int MSG_LEN = 56;
    private static final int IOVEC_BYTES = 16;

    private final Libc libc;
    private final int descriptor;
    private final UnsafeBuffer received = new UnsafeBuffer(ByteBuffer.allocateDirect(BATCH * SLOT_BYTES));
    private final MemorySegment headers = Arena.ofAuto().allocate(BATCH * (MMSGHDR_BYTES + IOVEC_BYTES), Long.BYTES);
    private final MemorySegment timeout = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final MemorySegment pollSet;
    private boolean closed;

    public NetfilterSocket() throws IOException {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            throw new CaptureException("inline mode needs Linux; on this system, watch a link with classify -i");
        }
        libc = new Libc();
        descriptor = libc.socket(AF_NETLINK, SOCK_RAW_CLOEXEC, NETLINK_NETFILTER);
        if (descriptor < 0) {
            throw new CaptureException("cannot reach netfilter (" + Libc.describe(-descriptor)
                    + "); load it with modprobe nfnetlink, and allow this process netlink sockets");
        }
        pollSet = Libc.pollSet(1);
        Libc.watch(pollSet, 0, descriptor);
        for (long i = 0; i < BATCH; i++) {
            long vector = BATCH * MMSGHDR_BYTES + i * IOVEC_BYTES;
            headers.set(JAVA_LONG, vector, received.addressOffset() + i * SLOT_BYTES);
            headers.set(JAVA_LONG, vector + Long.BYTES, SLOT_BYTES);
            headers.set(JAVA_LONG, i * MMSGHDR_BYTES + MSG_IOV, headers.address() + vector);
            headers.set(JAVA_LONG, i * MMSGHDR_BYTES + MSG_IOVLEN, 1);
        }
    }

    /** Sends what was written, and empties the writer. Returns a negated error number if it could not. */
    public int send(NetlinkWriter requests) {
        return libc.send(descriptor, requests.memory(), requests.finish(), MSG_DONTWAIT);
    }

    /** Sends one request, and returns the kernel's error number for it, or 0. */
    public int ask(NetlinkWriter request) throws IOException {
        request.askForAnswer();
        Libc.check(send(request), "write to netfilter");
        do {
            Libc.check(libc.receiveMany(descriptor, headers, 1, MSG_DONTWAIT), "read netfilter's answer");
        } while (type(0) != NLMSG_ERROR);
        return errorNumber(0);
    }

    /** Takes the waiting messages, which replace those before. Returns how many, or a negated error number if none. */
    public int receive() {
        return libc.receiveMany(descriptor, headers, BATCH, MSG_DONTWAIT);
    }

    /** Of the request that a received message answers. */
    public int sequence(int message) {
        return received.getInt(start(message) + NetlinkWriter.SEQUENCE);
    }

    /** Of a received answer. */
    public int errorNumber(int message) {
        return -received.getInt(start(message) + ERROR_CODE);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            libc.close(descriptor);
        }
    }

    /** Until a message waits, or for at most this long, which is under a second. */
    void await(long ns) {
        timeout.setAtIndex(JAVA_LONG, 1, ns);
        libc.pollPrecisely(pollSet, timeout);
    }

    /** In a container, which may not pass the system's limit, it gets as much as that allows. */
    void growReceiveBuffer(int bytes) {
        if (libc.setOption(descriptor, SOL_SOCKET, SO_RCVBUFFORCE, bytes) < 0) {
            libc.setOption(descriptor, SOL_SOCKET, SO_RCVBUF, bytes);
        }
    }

    UnsafeBuffer received() {
        return received;
    }

    int type(int message) {
        return received.getChar(start(message) + NetlinkWriter.TYPE);
    }

    int start(int message) {
        return message * SLOT_BYTES;
    }

    int end(int message) {
        return start(message) + headers.get(JAVA_INT, (long) message * MMSGHDR_BYTES + MSG_LEN);
    }
}
