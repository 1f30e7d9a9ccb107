package io.flowtell.internal.capture;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.agrona.CloseHelper;
import org.agrona.concurrent.HighResolutionClock;
import org.jspecify.annotations.Nullable;

/**
 * One capture thread's packets from one or more interfaces. Those of several are merged in order of time, since a tap
 * delivers the two directions of a flow on two ports.
 */
final class InterfaceSource implements LiveSource {
    private static final int PACKETS_PER_POLL = 256;
    private static final int SILENCE_MS = 10;
    private static final long MAINTENANCE_NS = 1_000_000_000;

    /** The longest that the kernel keeps a packet in an unfinished block, on a system whose timer ticks every 10 ms. */
    private static final long DELIVERY_NS = 25_000_000;

    private static final long RUNNING = Long.MAX_VALUE;

    private final Link[] links;
    private final Libc libc = new Libc();
    private final MemorySegment pollSet;

    /** Until all threads had joined the fan-out, each got packets that are another's. */
    private long firstNs;

    private long lastMaintenanceNs = System.nanoTime();
    private volatile long stopNs = RUNNING;

    InterfaceSource(List<Link> links, boolean shared) {
        this.links = links.toArray(new Link[0]);
        pollSet = Libc.pollSet(links.size());
        firstNs = shared ? HighResolutionClock.epochNanos() : 0;
    }

    @Override
    public int poll(PacketHandler handler) {
        long nowNs = HighResolutionClock.epochNanos();
        long lastNs = stopNs;
        maintainIfDue(handler);
        for (Link link : links) {
            if (!link.holdsFrame()) {
                link.fetch(handler);
            }
        }
        for (int count = 0; count < PACKETS_PER_POLL; count++) {
            Link link = nextInOrder(nowNs);
            if (link == null) {
                return nowNs - DELIVERY_NS > lastNs ? end(handler) : awaitPackets(handler, nowNs, count);
            }
            long timestampNs = link.frame().timestampNs();
            if (timestampNs > lastNs) {
                return end(handler);
            }
            if (timestampNs >= firstNs) {
                firstNs = 0;
                handler.onFrame(link.frame());
            }
            link.fetch(handler);
        }
        return PACKETS_PER_POLL;
    }

    @Override
    public void stop() {
        stopNs = Math.min(stopNs, HighResolutionClock.epochNanos());
    }

    @Override
    public String trouble() {
        for (Link link : links) {
            if (!link.trouble().isEmpty()) {
                return link.trouble();
            }
        }
        return "";
    }

    @Override
    public void close() {
        CloseHelper.closeAll(links);
    }

    /** The link with the earliest packet, unless another may yet deliver an earlier one. */
    private @Nullable Link nextInOrder(long nowNs) {
        Link earliest = null;
        boolean someEmpty = false;
        for (Link link : links) {
            if (!link.holdsFrame()) {
                someEmpty = true;
            } else if (earliest == null
                    || link.frame().timestampNs() < earliest.frame().timestampNs()) {
                earliest = link;
            }
        }
        // A packet from the far future shows that the clock was set back.
        boolean unsure = earliest != null
                && someEmpty
                && Math.abs(nowNs - earliest.frame().timestampNs()) < DELIVERY_NS;
        return unsure ? null : earliest;
    }

    private int awaitPackets(PacketHandler handler, long nowNs, int count) {
        handler.onSilence(nowNs - DELIVERY_NS);
        boolean holding = false;
        for (int i = 0; i < links.length; i++) {
            holding |= links[i].holdsFrame();
            Libc.watch(pollSet, i, links[i].holdsFrame() ? -1 : links[i].descriptor());
        }
        libc.poll(pollSet, holding ? 1 : SILENCE_MS);
        return count;
    }

    private void maintainIfDue(PacketHandler handler) {
        boolean due = System.nanoTime() - lastMaintenanceNs >= MAINTENANCE_NS;
        for (Link link : links) {
            if (due || link.isAwaited()) {
                link.maintain(handler);
            }
        }
        if (due) {
            lastMaintenanceNs = System.nanoTime();
        }
    }

    private int end(PacketHandler handler) {
        for (Link link : links) {
            link.reportDrops(handler);
        }
        return END;
    }
}
