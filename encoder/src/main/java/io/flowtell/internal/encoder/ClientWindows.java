package io.flowtell.internal.encoder;

import io.flowtell.internal.ringbuffer.MemoryBudget;
import java.util.List;

/**
 * Gives each record of a flow its window: its own statistics and those of its client's records that ended before it. Training and
 * serving both read windows through it. It must get all flows of its clients, belongs to one thread, and allocates nothing for a flow.
 */
public final class ClientWindows implements AutoCloseable {
    public static final long LEAST_BYTES = 1 << 20;

    /** Covers the alignment of each part. */
    private static final int SLACK_BYTES = 1024;

    /** Takes each flow, in the order of their ends. */
    public interface Receiver {
        /** The window has a value for each of the features. It and the flow are valid only during the call. */
        void onWindow(Flow flow, float[] window);
    }

    private final MemoryBudget memory;
    private final HeldRecords held;
    private final ClientHistories histories;
    private final Receiver receiver;
    private final int[] placeOfFeature;
    private final float[] steps;
    private final float[] window;
    private long completeNs = Long.MIN_VALUE;
    private long shortened;

    /** It takes so many bytes, which must be at least {@link #LEAST_BYTES}. */
    public ClientWindows(List<Feature> features, long memoryBytes, Receiver receiver) {
        List<Feature> own = Feature.ofOneFlow(features);
        this.receiver = receiver;
        placeOfFeature = features.stream()
                .mapToInt(feature -> feature.packet() * own.size() + own.indexOf(feature.ofLatest()))
                .toArray();
        steps = new float[Feature.windowLength(features) * own.size()];
        window = new float[features.size()];
        memory = new MemoryBudget(memoryBytes);
        held = new HeldRecords(memory, memoryBytes * 2 / 3, own.size());
        histories = new ClientHistories(memory, memory.remaining() - SLACK_BYTES, own.size());
    }

    /**
     * Takes an ended record. It gives out more than it takes while any are due, so that they never pile up.
     *
     * @param columns {@code [feature][row]}, of {@link Feature#ofOneFlow}
     */
    public void add(Flow flow, float[][] columns, int row) {
        if (release(2) == 0 && held.isFull()) {
            shortened++;
            releaseFirst();
        }
        held.add(flow, columns, row);
    }

    /** In place of {@link #add}: gives the flow out at once, with the flows that came before it as its window, whatever their clients and times. */
    public void addInTurn(Flow flow, float[][] columns, int row) {
        held.add(flow, columns, row);
        Flow copy = held.remove();
        give(copy, histories.add(0, 0, 0, HeldRecords.valuesOf(copy)));
    }

    /** As {@link FlowListener#onRecordsBefore}. */
    public void onRecordsBefore(long clockNs) {
        completeNs = clockNs;
    }

    /** Gives out up to so many flows that no earlier one can still follow, and returns how many. */
    public int release(int most) {
        int released = 0;
        for (; released < most && held.hasBefore(completeNs); released++) {
            releaseFirst();
        }
        return released;
    }

    /** Gives out all flows, and then forgets every client. */
    public void endCapture() {
        completeNs = Long.MAX_VALUE;
        while (release(Byte.MAX_VALUE) > 0) {
            // In parts, so that the work is compiled without on-stack replacement.
        }
        completeNs = Long.MIN_VALUE;
        histories.clear();
    }

    /** How many flows a lack of room has given out before their turn, or with less history than they had. */
    public long shortened() {
        return shortened;
    }

    @Override
    public void close() {
        memory.close();
    }

    private void releaseFirst() {
        Flow flow = held.remove();
        long high = flow.addressHigh(flow.client()) ^ (flow.isIpv6() ? Long.MIN_VALUE : 0);
        give(
                flow,
                histories.add(
                        high, flow.addressLow(flow.client()), flow.lastTimestampNs(), HeldRecords.valuesOf(flow)));
    }

    private void give(Flow flow, long numberInHistory) {
        shortened += histories.read(numberInHistory, steps) ? 0 : 1;
        for (int feature = 0; feature < window.length; feature++) {
            window[feature] = steps[placeOfFeature[feature]];
        }
        receiver.onWindow(flow, window);
    }
}
