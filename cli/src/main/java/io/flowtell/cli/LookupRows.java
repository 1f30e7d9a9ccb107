package io.flowtell.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.pipeline.CommunityId;
import io.flowtell.internal.pipeline.RowSyntax;
import io.flowtell.internal.state.Endpoint;
import io.flowtell.internal.state.StoredVerdict;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import org.apache.commons.csv.CSVFormat;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** Writes stored verdicts as rows, spelt as {@code classify} spells them. Without a row there is no header. */
final class LookupRows {
    private static final List<String> COLUMNS = List.of(
            "ts",
            "src_ip",
            "src_port",
            "dst_ip",
            "dst_port",
            "proto",
            "label",
            "confidence",
            "classifier",
            "open",
            "confirmed");
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);

    /** Text is quoted by {@link RowSyntax#text}, which also guards against what spreadsheets make of it. */
    private static final CSVFormat CSV =
            CSVFormat.DEFAULT.builder().setQuote(null).setRecordSeparator('\n').get();

    private final JsonFactory jsonFactory = new JsonFactory();
    private final CommunityId communityId = new CommunityId();
    private final RowSyntax format;
    private final Writer out;
    private boolean empty = true;

    LookupRows(RowSyntax format, Writer out) {
        this.format = format;
        this.out = out;
    }

    boolean isEmpty() {
        return empty;
    }

    void write(StoredVerdict verdict) throws IOException {
        List<Object> values = List.of(
                TIME.format(verdict.start()),
                verdict.clientAddress(),
                verdict.clientPort(),
                verdict.serverAddress(),
                verdict.serverPort(),
                IpProtocol.name(verdict.protocol()),
                verdict.label(),
                BigDecimal.valueOf(Math.round(verdict.confidence() * 1000), 3),
                verdict.classifier(),
                verdict.open(),
                TIME.format(verdict.confirmed()));
        if (format == RowSyntax.CSV) {
            writeCsv(values);
        } else {
            writeJson(values, communityIdOf(verdict));
        }
        empty = false;
    }

    /** A state file keeps no selectors of ICMP or SCTP. */
    private String communityIdOf(StoredVerdict verdict) {
        boolean ipv6 = verdict.clientAddress().contains(":");
        Endpoint client = Endpoint.parse(verdict.clientAddress());
        Endpoint server = Endpoint.parse(verdict.serverAddress());
        int ports = verdict.clientPort() << Character.SIZE | verdict.serverPort();
        return new String(
                communityId.of(
                        ipv6, client.high(), client.low(), server.high(), server.low(), verdict.protocol(), ports),
                US_ASCII);
    }

    private void writeCsv(List<Object> values) throws IOException {
        if (empty) {
            CSV.printRecord(out, COLUMNS.toArray());
        }
        CSV.printRecord(
                out,
                values.stream()
                        .map(value -> value instanceof String text ? format.text(text) : value)
                        .toArray());
    }

    private void writeJson(List<Object> values, String id) throws IOException {
        StringWriter row = new StringWriter();
        try (JsonGenerator json = jsonFactory.createGenerator(ObjectWriteContext.empty(), row)) {
            json.writeStartObject();
            for (int i = 0; i < values.size(); i++) {
                json.writeName(COLUMNS.get(i));
                if (values.get(i) instanceof String text) {
                    json.writeString(text);
                } else {
                    json.writeRawValue(values.get(i).toString());
                }
            }
            json.writeStringProperty("community_id", id);
            json.writeEndObject();
        }
        out.write(row + "\n");
    }
}
