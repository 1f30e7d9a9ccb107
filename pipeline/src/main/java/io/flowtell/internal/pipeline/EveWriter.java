package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.Icmp;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Ending;
import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.function.Consumer;

/** Writes one worker's ended flows as Suricata's flow events, with the label as their application protocol. */
final class EveWriter extends RowWriter {
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    /** As Suricata's, so that a reader who makes doubles of numbers keeps it whole. */
    private static final long FLOW_ID_MASK = (1L << 51) - 1;

    private static final TextBuffer.Literal TIMESTAMP = json("{'timestamp':'");
    private static final TextBuffer.Literal FLOW_ID = json("','flow_id':");
    private static final TextBuffer.Literal SRC_IP = json(",'event_type':'flow','src_ip':'");
    private static final TextBuffer.Literal SRC_PORT = json(",'src_port':");
    private static final TextBuffer.Literal DEST_IP = json(",'dest_ip':'");
    private static final TextBuffer.Literal DEST_PORT = json(",'dest_port':");
    private static final TextBuffer.Literal ICMP_TYPE = json(",'icmp_type':");
    private static final TextBuffer.Literal ICMP_CODE = json(",'icmp_code':");
    private static final TextBuffer.Literal PKTS_TOSERVER = json("','flow':{'pkts_toserver':");
    private static final TextBuffer.Literal PKTS_TOCLIENT = json(",'pkts_toclient':");
    private static final TextBuffer.Literal BYTES_TOSERVER = json(",'bytes_toserver':");
    private static final TextBuffer.Literal BYTES_TOCLIENT = json(",'bytes_toclient':");
    private static final TextBuffer.Literal START = json(",'start':'");
    private static final TextBuffer.Literal END = json("','end':'");
    private static final TextBuffer.Literal AGE = json("','age':");
    private static final TextBuffer.Literal NEW = json(",'state':'new'");
    private static final TextBuffer.Literal ESTABLISHED = json(",'state':'established'");
    private static final TextBuffer.Literal CLOSED = json(",'state':'closed'");

    private final TextBuffer.Literal[] protocols = new TextBuffer.Literal[256];
    private final TextBuffer.Literal[] reasons = new TextBuffer.Literal[Ending.values().length];
    private final CommunityId communityId = new CommunityId();

    EveWriter(VerdictNames names, Consumer<ByteBuffer> output) {
        super(names, output);
        for (int protocol = 0; protocol < protocols.length; protocol++) {
            protocols[protocol] = json(",'proto':'" + protocolName(protocol) + "'");
        }
        for (Ending ending : Ending.values()) {
            reasons[ending.ordinal()] =
                    json(",'reason':'" + Statistics.nameOf(ending) + "'},'flowtell':{'confidence':");
        }
    }

    @Override
    public void onRecord(Flow flow) {
        beginRow(flow);
        byte[] id = communityId.of(flow);
        text.put(TIMESTAMP).putOffsetTimestamp(flow.lastTimestampNs());
        text.put(FLOW_ID).putNumber(communityId.recordNumber(flow) & FLOW_ID_MASK);
        putEndpoints(flow);
        text.put(labels[flow.label()]).putBytes(id, CommunityId.LENGTH);
        putCounters(flow);
        text.put(flow.isClosed() ? CLOSED : flow.packets(0) > 0 && flow.packets(1) > 0 ? ESTABLISHED : NEW);
        text.put(reasons[flow.ending().ordinal()]).putFraction(flow.confidence());
        text.put(classifiers[flow.classifier()]).endRow();
    }

    @Override
    String labelText(String label) {
        return ",\"app_proto\":" + RowSyntax.JSONL.text(label) + ",\"community_id\":\"";
    }

    @Override
    String classifierText(String classifier, String flowClass) {
        return ",\"classifier\":" + RowSyntax.JSONL.text(classifier)
                + (flowClass.isEmpty() ? "" : ",\"flow_class\":" + RowSyntax.JSONL.text(flowClass)) + "}}\n";
    }

    private void putEndpoints(Flow flow) {
        int protocol = flow.protocol();
        int selectors = flow.selectors();
        boolean hasPorts = protocol == IpProtocol.TCP
                || protocol == IpProtocol.UDP
                || (protocol == IpProtocol.SCTP && selectors != 0);
        text.put(SRC_IP).putAddress(flow, flow.client()).put('"');
        if (hasPorts) {
            text.put(SRC_PORT).putNumber(selectors >>> Character.SIZE);
        }
        text.put(DEST_IP).putAddress(flow, flow.server()).put('"');
        if (hasPorts) {
            text.put(DEST_PORT).putNumber(selectors & Character.MAX_VALUE);
        }
        text.put(protocols[protocol]);
        if (Icmp.is(protocol) && selectors != 0) {
            text.put(ICMP_TYPE).putNumber(Icmp.type(selectors)).put(ICMP_CODE).putNumber(Icmp.code(selectors));
        }
    }

    private void putCounters(Flow flow) {
        text.put(PKTS_TOSERVER)
                .putNumber(flow.packets(flow.client()))
                .put(PKTS_TOCLIENT)
                .putNumber(flow.packets(flow.server()));
        text.put(BYTES_TOSERVER)
                .putNumber(flow.bytes(flow.client()))
                .put(BYTES_TOCLIENT)
                .putNumber(flow.bytes(flow.server()));
        text.put(START).putOffsetTimestamp(flow.firstTimestampNs()).put(END).putOffsetTimestamp(flow.lastTimestampNs());
        text.put(AGE).putNumber(flow.lastTimestampNs() / NANOS_PER_SECOND - flow.firstTimestampNs() / NANOS_PER_SECOND);
    }

    /** IANA's keyword, for those that verdicts name. */
    private static String protocolName(int protocol) {
        return switch (IpProtocol.name(protocol)) {
            case "icmpv6" -> "IPv6-ICMP";
            case "ospf" -> "OSPFIGP";
            case String name -> name.toUpperCase(Locale.ROOT);
        };
    }

    private static TextBuffer.Literal json(String singleQuoted) {
        return literal(singleQuoted.replace('\'', '"'));
    }
}
