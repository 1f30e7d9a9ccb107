package io.flowtell.internal.inline;

import static io.flowtell.internal.capture.NetfilterSocket.BATCH;
import static io.flowtell.internal.capture.NetfilterSocket.ENOENT;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.NetfilterSocket;
import io.flowtell.internal.capture.NetlinkWriter;
import io.flowtell.internal.encoder.Flow;
import java.io.IOException;

/**
 * Sets the marks of connections through ctnetlink, a batch to a system call, without waiting or allocating. It belongs to
 * one thread.
 *
 * <p>The kernel knows a connection by its packets as they arrive from either end, while the queue shows them after
 * destination NAT and before source NAT. So the client's direction finds a connection without destination NAT, the
 * server's one without source NAT, and neither one that has both.
 */
final class ConnectionMarker implements Marker, AutoCloseable {
    private final NetfilterSocket socket = new NetfilterSocket();
    private final NetlinkWriter requests = new NetlinkWriter(BATCH * MarkRequest.MAX_BYTES);
    private final MarkRequest[] pending = new MarkRequest[BATCH];
    private final MarkMask mask;
    private final InlineCounts counts;
    private int size;

    ConnectionMarker(MarkMask mask, InlineCounts counts) throws IOException {
        this.mask = mask;
        this.counts = counts;
        for (int i = 0; i < BATCH; i++) {
            pending[i] = new MarkRequest();
        }
    }

    /** Asks for a connection with addresses and ports of 0, which a kernel with ctnetlink does not find. */
    static void checkKernel() throws IOException {
        NetlinkWriter request = new NetlinkWriter(MarkRequest.MAX_BYTES);
        new MarkRequest().write(request, 0, MarkMask.DEFAULT, false);
        try (NetfilterSocket socket = new NetfilterSocket()) {
            if (socket.ask(request) != ENOENT) {
                throw new IOException("this kernel cannot mark connections; run modprobe nf_conntrack_netlink");
            }
        }
    }

    @Override
    public void mark(Flow flow, int mark) {
        // The kernel tells ICMP connections apart by fields that a flow does not keep.
        if (flow.protocol() == IpProtocol.ICMP || flow.protocol() == IpProtocol.ICMPV6) {
            counts.addUnmarked(Unmarked.ICMP, 1);
            return;
        }
        pending[size++].set(flow, mark);
        if (size == BATCH) {
            flush();
        }
    }

    @Override
    public void flush() {
        for (int i = 0; i < size; i++) {
            pending[i].write(requests, i, mask, false);
        }
        int failures = send(size);
        size = 0;
        int retries = 0;
        for (int i = 0; i < failures; i++) {
            if (socket.errorNumber(i) == ENOENT) {
                pending[socket.sequence(i)].write(requests, retries++, mask, true);
            }
        }
        counts.addUnmarked(Unmarked.REFUSED, failures - retries);
        counts.addUnmarked(Unmarked.NO_CONNECTION, send(retries));
    }

    @Override
    public void close() {
        socket.close();
    }

    /** Sends so many requests, and returns how many of them the kernel answered with an error. */
    private int send(int written) {
        if (written == 0) {
            return 0;
        }
        if (socket.send(requests) < 0) {
            counts.addUnmarked(Unmarked.REFUSED, written);
            return 0;
        }
        return Math.max(socket.receive(), 0);
    }
}
