package io.flowtell;

import java.time.Duration;

/**
 * What a flow's ends have sent. Bytes are those of whole IP packets.
 *
 * @param duration from the first packet to the last
 */
public record FlowTotals(
        Duration duration, long clientPackets, long clientBytes, long serverPackets, long serverBytes) {}
