package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.SteadyClock;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The flow records of a switch, by polling Ryu's {@code /stats/flow}. Nothing is sent before the first {@link #poll}. */
public final class RyuPoller implements LiveSource {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final long RETRY_NS = 5 * FlowTimes.SECOND;
    private static final long TICK_NS = 5 * FlowTimes.MILLISECOND;

    /** A live ring drops what its worker cannot take, so a reply's flows are spread over up to half of the interval. */
    private static final int LEAST_FLOWS_PER_TICK = 16;

    private final ControllerUrl url;
    private final long intervalNs;
    private final Consumer<String> log;
    private final RyuClient client;
    private final ReplyRecords records = new ReplyRecords();
    private long dueNs;
    private int flowsPerTick;
    private volatile String trouble = "";
    private volatile boolean stopped;

    /** @param log takes a line when the controller goes away or comes back, on the thread that polls */
    public RyuPoller(ControllerUrl url, Duration interval, Consumer<String> log) {
        this(url, interval, TIMEOUT, log);
    }

    RyuPoller(ControllerUrl url, Duration interval, Duration timeout, Consumer<String> log) {
        this.url = url;
        this.log = log;
        intervalNs = interval.toNanos();
        client = new RyuClient(url, timeout);
    }

    @Override
    public int poll(PacketHandler handler) {
        long nowNs = SteadyClock.nowNs();
        if (records.waiting() == 0) {
            if (stopped) {
                return END;
            }
            if (nowNs >= dueNs) {
                ask(nowNs, handler);
            }
        }
        int count = records.deliver(flowsPerTick, nowNs, handler);
        handler.onSilence(nowNs);
        LockSupport.parkNanos(stopped ? TICK_NS / 10 : TICK_NS);
        return count;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        client.close();
    }

    private void ask(long nowNs, PacketHandler handler) {
        try {
            FlowReply reply = client.reply(nowNs);
            if (reply != null) {
                take(reply, nowNs, handler);
            }
        } catch (IOException e) {
            handler.onExport(ExportCounter.FAILED_POLLS, 1);
            boolean first = trouble.isEmpty();
            trouble = "cannot poll " + url + ": " + e.getMessage();
            dueNs = nowNs + Math.min(intervalNs, RETRY_NS);
            if (first) {
                log.accept(trouble + " (it will be tried again)");
            }
        }
    }

    private void take(FlowReply reply, long nowNs, PacketHandler handler) {
        // The time that a reply takes does not add to the interval, unless the polls have fallen behind.
        dueNs = (trouble.isEmpty() && nowNs - dueNs < intervalNs / 2 ? dueNs : nowNs) + intervalNs;
        if (!trouble.isEmpty()) {
            trouble = "";
            log.accept(url + " answers again");
        }
        records.take(reply, nowNs, intervalNs, handler);
        flowsPerTick = (int) Math.max(LEAST_FLOWS_PER_TICK, Math.ceilDiv(2 * TICK_NS * records.waiting(), intervalNs));
    }
}
