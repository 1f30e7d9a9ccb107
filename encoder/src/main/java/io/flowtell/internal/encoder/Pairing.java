package io.flowtell.internal.encoder;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.ringbuffer.ExportedRecord;
import io.flowtell.internal.ringbuffer.HeaderRecord;

/**
 * Reads from an exporter's records who a flow's client is, as {@link Connections} would have from the packets. Until its second
 * record comes, a flow keeps a note of its first in place of a sequence number.
 */
final class Pairing {
    private static final int SENDER_SIDE = 1;
    private static final int ROLE_GIVEN = 2;
    private static final int HAS_SYN = 4;

    /** All that a note can have set. */
    static final int NOTE_BITS = SENDER_SIDE | ROLE_GIVEN | HAS_SYN;

    private Pairing() {}

    /** The {@link Flow} marks of the flow that this record begins. It is not open, so it has the shorter idle timeout. */
    static int openingMarks(long record) {
        int sender = HeaderRecord.senderSide(record);
        int client;
        if (ExportedRecord.hasRole(record)) {
            client = givenClient(record);
        } else if ((HeaderRecord.tcpFlags(record) & (TcpFlags.SYN | TcpFlags.ACK)) == TcpFlags.SYN) {
            client = sender;
        } else {
            client = Connections.guessClient(record, sender);
        }
        return Flow.HANDSHAKE_SEEN | client;
    }

    static int note(long record) {
        return HeaderRecord.senderSide(record)
                | (ExportedRecord.hasRole(record) ? ROLE_GIVEN : 0)
                | (hasSyn(record) ? HAS_SYN : 0);
    }

    /** Whether the record is of the direction that the flow lacks. */
    static boolean completes(Flow flow, long record) {
        return (flow.openingSequence() & SENDER_SIDE) != HeaderRecord.senderSide(record);
    }

    /** For a record that completes the flow, and that the flow has yet to count. */
    static int client(Flow flow, long record) {
        int note = flow.openingSequence();
        if ((note & ROLE_GIVEN) != 0) {
            return flow.client();
        }
        if (ExportedRecord.hasRole(record)) {
            return givenClient(record);
        }
        int first = note & SENDER_SIDE;
        long leadNs = HeaderRecord.timestampNs(record) - flow.firstTimestampNs();
        if (leadNs == 0) {
            // The stamps are too coarse to tell. Every rule about ports gives the client the higher one.
            return flow.port(first) >= flow.port(first ^ 1) ? first : first ^ 1;
        }
        int earlier = leadNs > 0 ? first : first ^ 1;
        boolean handshake = flow.protocol() == IpProtocol.TCP && (note & HAS_SYN) != 0 && hasSyn(record);
        return handshake ? earlier : Connections.guessClient(record, earlier);
    }

    private static int givenClient(long record) {
        return HeaderRecord.senderSide(record) ^ (HeaderRecord.isReply(record) ? 1 : 0);
    }

    private static boolean hasSyn(long record) {
        return (HeaderRecord.tcpFlags(record) & TcpFlags.SYN) != 0;
    }
}
