package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static io.flowtell.internal.capture.TcpFlags.SYN;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.ringbuffer.FlowKey;
import io.flowtell.internal.ringbuffer.HeaderRecord;

/** Reads from packets who a flow's client is, and where one TCP connection ends and the next begins. */
public final class Connections {
    static final int FIRST_UNPRIVILEGED_PORT = 1024;

    /** Linux's default; other systems start higher. */
    public static final int FIRST_EPHEMERAL_PORT = 32_768;

    /** A SYN-ACK also acknowledges any data that came with the SYN. */
    private static final int MAX_SYN_DATA_BYTES = 1500;

    /** Until then, a SYN from the server's side is the other half of a simultaneous open, perhaps mirrored. */
    private static final int HANDSHAKE_PACKETS = 8;

    private Connections() {}

    /** The {@link Flow} marks of the flow that this packet begins. */
    static int openingMarks(long record) {
        int protocol = FlowKey.protocol(HeaderRecord.key(record));
        if (protocol != IpProtocol.TCP) {
            return guessClient(record, HeaderRecord.senderSide(record));
        }
        if ((HeaderRecord.tcpFlags(record) & SYN) != 0) {
            return Flow.OPEN_TCP | Flow.HANDSHAKE_SEEN | opener(record);
        }
        int opaque = HeaderRecord.isOpaque(record) ? Flow.OPAQUE : 0;
        return Flow.OPEN_TCP | opaque | guessClient(record, HeaderRecord.senderSide(record));
    }

    /** The client's first sequence number, as a SYN or a SYN-ACK gives it. */
    static int openingSequence(long record) {
        return isAcknowledging(record) ? HeaderRecord.tcpAcknowledgement(record) - 1 : HeaderRecord.tcpSequence(record);
    }

    /** Whether a SYN or SYN-ACK on this flow's ports starts another connection, and is no repeat of its handshake. */
    static boolean opensAnother(Flow flow, long record) {
        if (!flow.has(Flow.HANDSHAKE_SEEN)) {
            return flow.isClosed() || !isAcknowledging(record);
        }
        if (opener(record) != flow.client()) {
            return flow.isClosed() || flow.isContinued() || flow.packets() >= HANDSHAKE_PACKETS;
        }
        int distance = openingSequence(record) - flow.openingSequence();
        boolean repeated = isAcknowledging(record) ? distance >= 0 && distance <= MAX_SYN_DATA_BYTES : distance == 0;
        return !repeated;
    }

    /** Takes note of a FIN or RST. One FIN leaves the other direction open, and its answer may be yet to come. */
    static void noteClosing(Flow flow, long record) {
        int flags = HeaderRecord.tcpFlags(record);
        if ((flags & FIN) != 0) {
            flow.mark(Flow.FIN_SEEN << HeaderRecord.senderSide(record));
        }
        if ((flags & RST) != 0 || flow.has(Flow.FIN_SEEN | Flow.FIN_SEEN << 1)) {
            flow.unmark(Flow.OPEN_TCP);
        }
    }

    private static boolean isAcknowledging(long record) {
        return (HeaderRecord.tcpFlags(record) & ACK) != 0;
    }

    private static int opener(long record) {
        return HeaderRecord.senderSide(record) ^ (isAcknowledging(record) ? 1 : 0);
    }

    /**
     * The side that sent first, unless the ports say that it is answering: it has a well-known port and the receiver does not, or
     * in TCP the receiver alone has an ephemeral one.
     */
    static int guessClient(long record, int sender) {
        boolean tcp = FlowKey.protocol(HeaderRecord.key(record)) == IpProtocol.TCP;
        int from = FlowKey.port(HeaderRecord.key(record), sender);
        int to = FlowKey.port(HeaderRecord.key(record), sender ^ 1);
        return HeaderRecord.isReply(record) || isServerFirst(tcp, from, to) ? sender ^ 1 : sender;
    }

    /** Whether the ports alone say that the first is the server's. */
    public static boolean isServerFirst(boolean tcp, int from, int to) {
        return (from < FIRST_UNPRIVILEGED_PORT && to >= FIRST_UNPRIVILEGED_PORT)
                || (tcp && from < FIRST_EPHEMERAL_PORT && to >= FIRST_EPHEMERAL_PORT);
    }
}
