package io.flowtell.internal.netflow;

/**
 * One entry of a switch's flow table, as a reply shows it.
 *
 * @param id a digest of its table, priority and match, which is the same in every reply
 * @param timeoutNs the shorter of its timeouts; {@link Long#MAX_VALUE} without one
 * @param packets since it was installed, as the bytes are; negative if the switch does not count
 * @param bytes of whole frames
 */
record FlowEntry(long id, int table, Match match, long ageNs, long timeoutNs, long packets, long bytes) {}
