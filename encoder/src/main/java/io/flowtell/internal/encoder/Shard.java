package io.flowtell.internal.encoder;

/** The storage of the flows that hash to one shard. Only the worker that owns it touches it, so it needs no locks. */
final class Shard {
    final FlowIndex index;
    final Slab flows;
    final Slab waiting;

    /** What the storage has been fitted to. Any thread may read it. */
    volatile TableLayout layout;

    Shard(FlowIndex index, Slab flows, Slab waiting, TableLayout layout) {
        this.index = index;
        this.flows = flows;
        this.waiting = waiting;
        this.layout = layout;
    }

    void clear() {
        index.clear();
        flows.clear();
        waiting.clear();
    }

    /** Moves the flows that lie beyond the layout into it. They must be few enough, and none may be in a batch. */
    void compact(TableLayout wanted) {
        Flow flow = new Flow();
        waiting.limit(wanted.waitingCells(), (_, to) -> {
            int owner = FirstPackets.flowCell(waiting.address(to));
            flow.wrap(flows.address(owner)).enter(Flow.WAITING, to);
        });
        flows.limit(wanted.flowCells(), (from, to) -> {
            flow.wrap(flows.address(to));
            index.remove(flow.hash(), from);
            index.add(flow.hash(), to);
            if (flow.stage() == Flow.WAITING) {
                FirstPackets.setFlowCell(waiting.address(flow.slot()), to);
            }
        });
        index.limit(wanted.indexSlots());
        layout = wanted;
    }
}
