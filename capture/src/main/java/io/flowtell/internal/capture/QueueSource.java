package io.flowtell.internal.capture;

import java.io.IOException;

/**
 * The packets that a firewall rule sends to one netfilter queue. Each is released before its handler sees it, so nothing
 * that follows can hold it up or change it. While the socket is full, the kernel forwards packets unseen.
 */
public final class QueueSource implements LiveSource {
    /** A pause wakes a worker, which costs more than a packet does. */
    private static final long PAUSE_INTERVAL_NS = 200_000;

    private static final long SILENCE_INTERVAL_NS = 10_000_000;

    private final int number;
    private final Runnable onBypass;
    private final NetfilterSocket socket = new NetfilterSocket();
    private final NetlinkWriter verdict = new NetlinkWriter(NetfilterQueue.REQUEST_BYTES);
    private final QueuedPacket packet = new QueuedPacket();
    private final Frame frame = new Frame(socket.received());
    private volatile boolean stopped;
    private volatile long lastPollNs;
    private long lastPauseNs;
    private boolean pauseOwed;
    private int lastId;

    /** @param onBypass run on the polling thread when packets have gone by unseen, before any later one is handed on */
    public QueueSource(int number, Runnable onBypass) throws IOException {
        this.number = number;
        this.onBypass = onBypass;
        try {
            NetfilterQueue.bind(socket, number);
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        boolean last = stopped;
        int messages = receiveAndRelease();
        long nowNs = SteadyClock.nowNs();
        lastPollNs = nowNs;
        int packets = handOn(messages, nowNs, handler);
        // A queue that something still feeds may never be empty, but it ceases to fill whole batches.
        if (last && messages < NetfilterSocket.BATCH) {
            return END;
        }
        if (messages < NetfilterSocket.BATCH) {
            rest(nowNs, handler);
        }
        return packets;
    }

    /** The {@link SteadyClock} when the queue was last served, or 0 before the first time. Any thread may ask. */
    public long lastPollNs() {
        return lastPollNs;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    /** Releases what still waits, which the kernel would drop. */
    @Override
    public void close() throws IOException {
        try (socket) {
            while (receiveAndRelease() == NetfilterSocket.BATCH) {
                Thread.onSpinWait();
            }
        }
    }

    private int receiveAndRelease() throws IOException {
        int messages = socket.receive();
        if (messages == -NetfilterSocket.ENOBUFS) {
            onBypass.run();
            messages = socket.receive();
        }
        for (int i = messages - 1; i >= 0; i--) {
            if (readPacket(i)) {
                Libc.check(socket.send(NetfilterQueue.acceptUpTo(verdict, number, packet.id)), "release packets");
                break;
            }
        }
        return Math.max(messages, 0);
    }

    private int handOn(int messages, long nowNs, PacketHandler handler) {
        int packets = 0;
        for (int i = 0; i < messages; i++) {
            if (readPacket(i)) {
                int missed = packet.id - lastId - 1;
                lastId = packet.id;
                if (missed > 0) {
                    onBypass.run();
                    handler.onDropped(DropReason.BYPASSED, missed);
                }
                handler.onFrame(
                        frame.set(LinkType.RAW, nowNs, packet.offset, packet.capturedLength, packet.wireLength));
                pauseOwed = true;
                packets++;
            }
        }
        return packets;
    }

    /** Other messages say that a verdict came for packets which the kernel had given up, as when a link goes down. */
    private boolean readPacket(int message) {
        return socket.type(message) == NetfilterQueue.NFQNL_MSG_PACKET
                && packet.read(socket.received(), socket.start(message), socket.end(message));
    }

    private void rest(long nowNs, PacketHandler handler) {
        long waitNs = lastPauseNs + (pauseOwed ? PAUSE_INTERVAL_NS : SILENCE_INTERVAL_NS) - nowNs;
        if (waitNs > 0) {
            socket.await(waitNs);
            return;
        }
        handler.onSilence(nowNs);
        lastPauseNs = nowNs;
        pauseOwed = false;
    }
}
