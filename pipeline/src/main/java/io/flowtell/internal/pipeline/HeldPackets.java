package io.flowtell.internal.pipeline;

import static io.flowtell.internal.pipeline.Lineup.NONE;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Copies of IP packets, in their order of arrival. Each is a chain of chunks and goes by the number of the first, so any can
 * give its room back at once. A packet waits until it is kept or discarded. Not thread-safe.
 */
final class HeldPackets {
    static final int CHUNK_BYTES = 256;

    private final byte[] bytes;
    private final int[] nextChunks;
    private final long[] times;
    private final int[] capturedLengths;
    private final int[] wireLengths;
    private final int[] segments;
    private final int[] earlierPackets;
    private final boolean[] kept;
    private final Lineup arrivals;
    private int firstFree;
    private int freeChunks;

    HeldPackets(int capacityBytes) {
        freeChunks = capacityBytes / CHUNK_BYTES;
        bytes = new byte[freeChunks * CHUNK_BYTES];
        nextChunks = new int[freeChunks];
        Arrays.setAll(nextChunks, chunk -> chunk + 1);
        times = new long[freeChunks];
        capturedLengths = new int[freeChunks];
        wireLengths = new int[freeChunks];
        segments = new int[freeChunks];
        earlierPackets = new int[freeChunks];
        kept = new boolean[freeChunks];
        arrivals = new Lineup(freeChunks);
    }

    /** What is held of a packet: no link header, and no padding. */
    static int length(Frame frame, Packet packet) {
        int captured = frame.offset() + frame.capturedLength() - packet.ipOffset();
        return Math.min(Math.min(captured, packet.ipLength()), IpCaptureWriter.MAX_PACKET_BYTES);
    }

    int freeBytes() {
        return freeChunks * CHUNK_BYTES;
    }

    /**
     * Returns the number of the copy, whose {@link #length} must be from 1 to {@link #freeBytes}.
     *
     * @param earlier the waiting packet of its flow that came before it, or {@link Lineup#NONE}
     */
    int add(Frame frame, Packet packet, long timeNs, int earlier) {
        int number = firstFree;
        int length = length(frame, packet);
        for (int done = 0; done < length; done += CHUNK_BYTES) {
            frame.buffer()
                    .getBytes(
                            packet.ipOffset() + done,
                            bytes,
                            firstFree * CHUNK_BYTES,
                            Math.min(CHUNK_BYTES, length - done));
            firstFree = nextChunks[firstFree];
            freeChunks--;
        }
        times[number] = timeNs;
        capturedLengths[number] = length;
        wireLengths[number] = packet.ipLength();
        segments[number] = packet.segment();
        earlierPackets[number] = earlier;
        kept[number] = false;
        arrivals.append(number);
        return number;
    }

    /** Returns the packet that {@link #add} was told came before it. */
    int keep(int number) {
        kept[number] = true;
        return earlierPackets[number];
    }

    /** Returns the same as {@link #keep}. */
    int discard(int number) {
        int chunks = Math.ceilDiv(capturedLengths[number], CHUNK_BYTES);
        int last = number;
        for (int i = 1; i < chunks; i++) {
            last = nextChunks[last];
        }
        nextChunks[last] = firstFree;
        firstFree = number;
        freeChunks += chunks;
        arrivals.remove(number);
        return earlierPackets[number];
    }

    /** The time of the oldest packet, if there is one. */
    long oldestTimeNs(long otherwiseNs) {
        return arrivals.first() == NONE ? otherwiseNs : times[arrivals.first()];
    }

    boolean isOldestKept() {
        return arrivals.first() != NONE && kept[arrivals.first()];
    }

    /** Moves the oldest packet to the writer's memory, without writing. */
    void moveOldestTo(IpCaptureWriter writer) {
        int number = arrivals.first();
        int length = capturedLengths[number];
        ByteBuffer target = writer.stage(times[number], segments[number], wireLengths[number]);
        for (int done = 0, chunk = number; done < length; done += CHUNK_BYTES, chunk = nextChunks[chunk]) {
            target.put(bytes, chunk * CHUNK_BYTES, Math.min(CHUNK_BYTES, length - done));
        }
        discard(number);
    }
}
