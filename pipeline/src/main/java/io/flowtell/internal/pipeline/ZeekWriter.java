package io.flowtell.internal.pipeline;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flowtell.internal.capture.Icmp;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Writes one worker's ended flows as rows of Zeek's conn.log, with the label as their service. */
final class ZeekWriter extends RowWriter {
    private static final String[] FIELDS_AND_TYPES = {
        "ts:time",
        "uid:string",
        "id.orig_h:addr",
        "id.orig_p:port",
        "id.resp_h:addr",
        "id.resp_p:port",
        "proto:enum",
        "service:string",
        "duration:interval",
        "orig_bytes:count",
        "resp_bytes:count",
        "orig_pkts:count",
        "orig_ip_bytes:count",
        "resp_pkts:count",
        "resp_ip_bytes:count",
        "community_id:string",
        "confidence:double",
        "classifier:string",
        "flow_class:string"
    };

    private static final String UNSET = "-";
    private static final String EMPTY = "(empty)";
    private static final byte[] UID_DIGITS = "0123456789abcdefghijklmnopqrstuv".getBytes(US_ASCII);
    private static final int UID_DIGIT_BITS = 5;

    private static final TextBuffer.Literal TCP = literal("\ttcp\t");
    private static final TextBuffer.Literal UDP = literal("\tudp\t");
    private static final TextBuffer.Literal ICMP = literal("\ticmp\t");
    private static final TextBuffer.Literal OTHER = literal("\tunknown_transport\t");

    /** A flow counts whole IP packets only. */
    private static final TextBuffer.Literal NO_PAYLOAD_BYTES = literal("\t-\t-\t");

    private final CommunityId communityId = new CommunityId();

    ZeekWriter(VerdictNames names, Consumer<ByteBuffer> output) {
        super(names, output);
    }

    /** Without Zeek's line of the opening time, so that a run can tell a file that it may append to. */
    static String header(boolean withFlowClass) {
        StringJoiner fields = new StringJoiner("\t", "#fields\t", "\n");
        StringJoiner types = new StringJoiner("\t", "#types\t", "\n");
        for (int i = 0; i < FIELDS_AND_TYPES.length - (withFlowClass ? 0 : 1); i++) {
            int colon = FIELDS_AND_TYPES[i].indexOf(':');
            fields.add(FIELDS_AND_TYPES[i].substring(0, colon));
            types.add(FIELDS_AND_TYPES[i].substring(colon + 1));
        }
        return "#separator \\x09\n#set_separator\t,\n#empty_field\t" + EMPTY + "\n#unset_field\t" + UNSET
                + "\n#path\tconn\n" + fields + types;
    }

    @Override
    public void onRecord(Flow flow) {
        beginRow(flow);
        byte[] id = communityId.of(flow);
        int client = flow.client();
        int server = flow.server();
        int protocol = flow.protocol();
        boolean typed = Icmp.is(protocol) && flow.selectors() != 0;
        text.putSeconds(flow.firstTimestampNs()).put('\t');
        putUid(communityId.recordNumber(flow));
        text.put('\t')
                .putAddress(flow, client)
                .put('\t')
                .putNumber(typed ? Icmp.type(flow.selectors()) : flow.port(client));
        text.put('\t')
                .putAddress(flow, server)
                .put('\t')
                .putNumber(typed ? Icmp.receiverPort(protocol, flow.selectors()) : flow.port(server));
        text.put(
                protocol == IpProtocol.TCP ? TCP : protocol == IpProtocol.UDP ? UDP : Icmp.is(protocol) ? ICMP : OTHER);
        text.put(labels[flow.label()]).putSeconds(flow.durationNs()).put(NO_PAYLOAD_BYTES);
        text.putNumber(flow.packets(client))
                .put('\t')
                .putNumber(flow.bytes(client))
                .put('\t');
        text.putNumber(flow.packets(server))
                .put('\t')
                .putNumber(flow.bytes(server))
                .put('\t');
        text.putBytes(id, CommunityId.LENGTH);
        text.put('\t')
                .putFraction(flow.confidence())
                .put(classifiers[flow.classifier()])
                .endRow();
    }

    @Override
    String labelText(String label) {
        return escape(label) + "\t";
    }

    @Override
    String classifierText(String classifier, String flowClass) {
        String last = !names.hasFlowClasses() ? "" : "\t" + (flowClass.isEmpty() ? UNSET : escape(flowClass));
        return "\t" + escape(classifier) + last + "\n";
    }

    private void putUid(long number) {
        text.put('C');
        for (int shift = 0; shift < Long.SIZE; shift += UID_DIGIT_BITS) {
            text.put((char) UID_DIGITS[(int) (number >>> shift) & (UID_DIGITS.length - 1)]);
        }
    }

    /** As Zeek does: control characters, and the first of a value that would read as none. UTF-8 stays as it is. */
    private static String escape(String value) {
        StringBuilder escaped = new StringBuilder(value.isEmpty() ? EMPTY : "");
        for (int i = 0; i < value.length(); i++) {
            char character = value.charAt(i);
            boolean reserved = i == 0 && (value.equals(UNSET) || value.equals(EMPTY));
            if (character < ' ' || character == 0x7F || character == '\\' || reserved) {
                escaped.append("\\x").append(HexFormat.of().toHexDigits((byte) character));
            } else {
                escaped.append(character);
            }
        }
        return escaped.toString();
    }
}
