package io.flowtell.internal.encoder;

/** What a {@link FlowTable} counts. The lower-case names appear in statistics. */
public enum FlowCounter {
    FLOWS,
    VERDICTS,
    /** Packets that belong to a flow, counted as its records end. */
    FLOW_PACKETS,
    /** Live flows that a full table ended to make room. */
    EVICTED,
    /** Flows that a full table decided before they had their packets. */
    DECIDED_EARLY,
    /** Flows that lost some of their first packets at a full ring. */
    DAMAGED,
    /** Flows whose {@link ClientWindows window} a lack of room may have cut short. */
    SHORT_WINDOWS
}
