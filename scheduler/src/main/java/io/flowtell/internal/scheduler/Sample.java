package io.flowtell.internal.scheduler;

/**
 * A pipeline's running totals, over all its workers.
 *
 * @param offeredPackets queued or dropped
 * @param queuedPackets waiting now
 * @param ringDepth how full the fullest ring is now, from 0 to 1
 * @param flows those begun, which tell of the verdicts to come
 * @param packetWorkNs the workers' time on packets and sinks
 * @param profiledNs what the profile gives for the batches that took {@code scoringNs}
 * @param captureNs the capture thread's processor time
 */
public record Sample(
        long nowNs,
        long offeredPackets,
        long handledPackets,
        long queuedPackets,
        double ringDepth,
        long flows,
        long packetWorkNs,
        long scoringNs,
        long profiledNs,
        long captureNs) {}
