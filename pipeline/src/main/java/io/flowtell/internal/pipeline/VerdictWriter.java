package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one worker's verdicts as CSV or JSON Lines. */
final class VerdictWriter extends RowWriter {
    private static final List<String> COLUMNS = List.of(
            "ts",
            "src_ip",
            "src_port",
            "dst_ip",
            "dst_port",
            "proto",
            "label",
            "confidence",
            "packets",
            "classifier",
            "duration",
            "src_packets",
            "src_bytes",
            "dst_packets",
            "dst_bytes");
    private static final int IDENTITY_COLUMNS = 6;
    private static final int VERDICT_COLUMNS = 10;
    private static final String FLOW_CLASS = "flow_class";

    private static final TextBuffer.Literal BEFORE_ID = literal(",\"community_id\":\"");
    private static final TextBuffer.Literal NO_ID = literal(",\"community_id\":null");

    private final boolean atEnd;

    private final RowSyntax format;
    private final @Nullable CommunityId communityId;
    private final String[] before = new String[COLUMNS.size()];

    // Each holds all the fixed text between two values that vary.
    private final TextBuffer.Literal beforeTime;
    private final TextBuffer.Literal beforeClient;
    private final TextBuffer.Literal beforeClientPort;
    private final TextBuffer.Literal beforeServer;
    private final TextBuffer.Literal beforeServerPort;
    private final TextBuffer.Literal[] protocols = new TextBuffer.Literal[256];

    private final TextBuffer.Literal beforePackets;

    private final TextBuffer.Literal[] beforeCounters = new TextBuffer.Literal[COLUMNS.size() - VERDICT_COLUMNS];
    private final TextBuffer.Literal rowEnd;

    // For a table's row, which may lack a value of the columns before the label.
    private final TextBuffer.Literal[] openings = new TextBuffer.Literal[IDENTITY_COLUMNS];
    private final TextBuffer.Literal[] gaps = new TextBuffer.Literal[IDENTITY_COLUMNS];
    private final TextBuffer.Literal quoteMark;

    VerdictWriter(VerdictNames names, RowSyntax format, boolean atEnd, Consumer<ByteBuffer> output) {
        super(names, output);
        this.format = format;
        this.atEnd = atEnd;
        communityId = format == RowSyntax.JSONL ? new CommunityId() : null;
        for (int column = 0; column < before.length; column++) {
            before[column] = format.before(COLUMNS.get(column), column == 0);
        }
        String quote = format.quote();
        beforeTime = literal(before[0], quote);
        beforeClient = literal(quote, before[1], quote);
        beforeClientPort = literal(quote, before[2]);
        beforeServer = literal(before[3], quote);
        beforeServerPort = literal(quote, before[4]);
        for (int protocol = 0; protocol < protocols.length; protocol++) {
            protocols[protocol] = literal(before[5], quote, IpProtocol.name(protocol), quote);
        }
        beforePackets = literal(before[8]);
        for (int i = 0; i < beforeCounters.length; i++) {
            beforeCounters[i] = literal(before[VERDICT_COLUMNS + i]);
        }
        rowEnd = literal(format.rowEnd());
        for (int column = 0; column < IDENTITY_COLUMNS; column++) {
            openings[column] = literal(before[column]);
            gaps[column] = literal(before[column], format.nothing());
        }
        quoteMark = literal(quote);
    }

    static List<String> columns(boolean atEnd, boolean withFlowClass) {
        List<String> columns = new ArrayList<>(atEnd ? COLUMNS : COLUMNS.subList(0, VERDICT_COLUMNS));
        if (withFlowClass) {
            columns.add(VERDICT_COLUMNS, FLOW_CLASS);
        }
        return columns;
    }

    @Override
    public void onVerdict(Flow flow) {
        if (!atEnd) {
            putVerdict(flow, flow.packetsAtDecision());
            endRow(flow);
        }
    }

    @Override
    public void onRecord(Flow flow) {
        if (atEnd) {
            putVerdict(flow, flow.packets());
            text.put(beforeCounters[0]).putSeconds(flow.durationNs());
            text.put(beforeCounters[1]).putNumber(flow.packets(flow.client()));
            text.put(beforeCounters[2]).putNumber(flow.bytes(flow.client()));
            text.put(beforeCounters[3]).putNumber(flow.packets(flow.server()));
            text.put(beforeCounters[4]).putNumber(flow.bytes(flow.server()));
            endRow(flow);
        }
    }

    @Override
    String labelText(String label) {
        return before[6] + format.text(label) + before[7];
    }

    @Override
    String classifierText(String classifier, String flowClass) {
        String cell = before[9] + format.text(classifier);
        return !names.hasFlowClasses()
                ? cell
                : cell
                        + format.before(FLOW_CLASS, false)
                        + (flowClass.isEmpty() ? format.nothing() : format.text(flowClass));
    }

    private void endRow(Flow flow) {
        if (communityId == null) {
            text.put(rowEnd);
        } else if (flow.lacks() == 0 || flow.lacks() == Flow.NO_TIME) {
            text.put(BEFORE_ID).putBytes(communityId.of(flow), CommunityId.LENGTH);
            text.put('"').put(rowEnd);
        } else {
            text.put(NO_ID).put(rowEnd);
        }
        text.endRow();
    }

    private void putVerdict(Flow flow, long packets) {
        beginRow(flow);
        if (flow.lacks() == 0) {
            putIdentity(flow);
        } else {
            putIdentityWithGaps(flow);
        }
        text.put(labels[flow.label()]).putFraction(flow.confidence());
        text.put(beforePackets).putNumber(packets).put(classifiers[flow.classifier()]);
    }

    private void putIdentity(Flow flow) {
        text.put(beforeTime).putTimestamp(flow.firstTimestampNs()).put(beforeClient);
        text.putAddress(flow, flow.client());
        text.put(beforeClientPort).putNumber(flow.port(flow.client())).put(beforeServer);
        text.putAddress(flow, flow.server());
        text.put(beforeServerPort).putNumber(flow.port(flow.server())).put(protocols[flow.protocol()]);
    }

    private void putIdentityWithGaps(Flow flow) {
        if (begin(0, flow, Flow.NO_TIME)) {
            text.put(quoteMark).putTimestamp(flow.firstTimestampNs()).put(quoteMark);
        }
        putEndWithGaps(1, flow, flow.client(), Flow.NO_CLIENT_PORT);
        putEndWithGaps(3, flow, flow.server(), Flow.NO_SERVER_PORT);
        text.put((flow.lacks() & Flow.NO_PROTOCOL) == 0 ? protocols[flow.protocol()] : gaps[5]);
    }

    private void putEndWithGaps(int column, Flow flow, int side, int noPort) {
        if (begin(column, flow, Flow.NO_ADDRESSES)) {
            text.put(quoteMark);
            text.putAddress(flow, side);
            text.put(quoteMark);
        }
        if (begin(column + 1, flow, noPort)) {
            text.putNumber(flow.port(side));
        }
    }

    /** Returns whether the column's value must follow. */
    private boolean begin(int column, Flow flow, int lack) {
        boolean known = (flow.lacks() & lack) == 0;
        text.put(known ? openings[column] : gaps[column]);
        return known;
    }
}
