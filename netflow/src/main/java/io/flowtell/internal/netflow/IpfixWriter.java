package io.flowtell.internal.netflow;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Packs one worker's flows into IPFIX messages, as biflows (RFC 5103) that start at the client. */
final class IpfixWriter implements VerdictSink {
    /** With the headers of UDP and IPv6, it leaves 52 bytes of an Ethernet frame for a tunnel. */
    static final int MAX_MESSAGE_BYTES = 1400;

    /** The most whose length takes one byte. */
    static final int MAX_NAME_BYTES = 254;

    private static final int IPV4_TEMPLATE = Wire.FIRST_DATA_SET;
    private static final int IPV6_TEMPLATE = IPV4_TEMPLATE + 1;
    private static final int NO_SET = 0;

    // RFC 6759. An id is a byte for who defined it, and for this one three bytes of selector.
    private static final int APPLICATION_ID = 95;
    private static final int APPLICATION_NAME = 96;
    private static final int USER_DEFINED = 6 << 24;

    /** Numbers and lengths of what follows the addresses, in the order in which {@link #onRecord} writes it. */
    private static final int[][] FIELDS = {
        {Element.SOURCE_PORT.number, 2},
        {Element.DESTINATION_PORT.number, 2},
        {Element.PROTOCOL.number, 1},
        {Element.BIFLOW_DIRECTION.number, 1},
        {Element.START_MILLIS.number, 8},
        {Element.END_MILLIS.number, 8},
        {Element.PACKETS.number, 8},
        {Element.BYTES.number, 8},
        {Element.REVERSE_PACKETS.number, 8},
        {Element.REVERSE_BYTES.number, 8},
        {APPLICATION_ID, 4},
        {APPLICATION_NAME, Wire.VARIABLE}
    };

    /** A set's header, and an IPv6 record up to its name. */
    private static final int MAX_FIXED_BYTES = Wire.SET_HEADER_BYTES + 32 + 59;

    private final ByteBuffer message = newMessage();
    private final VerdictNames names;
    private final IpfixOutput output;
    private byte[][] labels = new byte[0][];
    private int setStart;
    private int setId = NO_SET;
    private int records;

    IpfixWriter(VerdictNames names, IpfixOutput output) {
        this.names = names;
        this.output = output;
    }

    /** A message of both templates, whose header is yet to be written. */
    static ByteBuffer templates() {
        ByteBuffer message =
                newMessage().putChar((char) Wire.IPFIX_TEMPLATE_SET).putChar((char) 0);
        putTemplate(message, IPV4_TEMPLATE, Element.SOURCE_IPV4, Element.DESTINATION_IPV4);
        putTemplate(message, IPV6_TEMPLATE, Element.SOURCE_IPV6, Element.DESTINATION_IPV6);
        return endSet(message, Wire.IPFIX_HEADER_BYTES).flip();
    }

    @Override
    public void onRecord(Flow flow) {
        if (flow.label() >= labels.length) {
            labels = names.labels().stream().map(IpfixWriter::encode).toArray(byte[][]::new);
        }
        byte[] label = labels[flow.label()];
        if (message.remaining() < MAX_FIXED_BYTES + label.length) {
            flush();
        }
        int template = flow.isIpv6() ? IPV6_TEMPLATE : IPV4_TEMPLATE;
        if (template != setId) {
            setId = template;
            setStart = message.position();
            message.putChar((char) template).putChar((char) 0);
        }
        int client = flow.client();
        int server = flow.server();
        putAddress(flow, client);
        putAddress(flow, server);
        message.putChar((char) flow.port(client))
                .putChar((char) flow.port(server))
                .put((byte) flow.protocol())
                .put((byte) Wire.SOURCE_INITIATED)
                .putLong(flow.firstTimestampNs() / FlowTimes.MILLISECOND)
                .putLong((flow.firstTimestampNs() + flow.durationNs()) / FlowTimes.MILLISECOND)
                .putLong(flow.packets(client))
                .putLong(flow.bytes(client))
                .putLong(flow.packets(server))
                .putLong(flow.bytes(server))
                .putInt(USER_DEFINED | (flow.label() + 1))
                .put((byte) label.length)
                .put(label);
        endSet(message, setStart);
        records++;
    }

    @Override
    public void flush() {
        if (records > 0) {
            output.send(message.flip(), records);
            message.clear().position(Wire.IPFIX_HEADER_BYTES);
            setId = NO_SET;
            records = 0;
        }
    }

    private void putAddress(Flow flow, int side) {
        if (flow.isIpv6()) {
            message.putLong(flow.addressHigh(side)).putLong(flow.addressLow(side));
        } else {
            message.putInt((int) flow.addressLow(side));
        }
    }

    private static ByteBuffer newMessage() {
        return ByteBuffer.allocateDirect(MAX_MESSAGE_BYTES).position(Wire.IPFIX_HEADER_BYTES);
    }

    private static ByteBuffer endSet(ByteBuffer message, int start) {
        return message.putChar(start + 2, (char) (message.position() - start));
    }

    private static void putTemplate(ByteBuffer message, int id, Element source, Element destination) {
        message.putChar((char) id).putChar((char) (2 + FIELDS.length));
        putField(message, source.number, source.fixedLength);
        putField(message, destination.number, destination.fixedLength);
        for (int[] field : FIELDS) {
            putField(message, field[0], field[1]);
        }
    }

    private static void putField(ByteBuffer message, int number, int length) {
        boolean reverse = (number & Wire.REVERSE) != 0;
        message.putChar((char) (reverse ? number | Wire.ENTERPRISE_BIT : number))
                .putChar((char) length);
        if (reverse) {
            message.putInt(Wire.REVERSE_ENTERPRISE);
        }
    }

    /** A name that is too long is cut between two characters. */
    private static byte[] encode(String label) {
        ByteBuffer bytes = ByteBuffer.allocate(MAX_NAME_BYTES);
        StandardCharsets.UTF_8.newEncoder().encode(CharBuffer.wrap(label), bytes, true);
        return Arrays.copyOf(bytes.array(), bytes.position());
    }
}
