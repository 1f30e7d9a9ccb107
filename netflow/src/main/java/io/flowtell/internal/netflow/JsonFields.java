package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.Frame;
import java.math.BigDecimal;
import java.net.Inet6Address;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonFactory;

/**
 * The fields of one JSON object that describe a flow, under the names of goflow2 1 and 2 or of our own rows. What is absent or null
 * is 0 unless said otherwise. No complaint quotes the input.
 */
final class JsonFields {
    static final int ABSENT = -1;

    static final JsonFactory JSON = new JsonFactory();

    private static final long MILLI = 1_000_000;
    private static final int MAX_NUMBER_LENGTH = 40;

    /** The object is no usable record. The message follows "it". */
    static final class Unusable extends Exception {
        private static final long serialVersionUID = 1;

        Unusable(String complaint) {
            super(complaint, null, false, false);
        }
    }

    record Address(boolean ipv6, long high, long low) {}

    @Nullable
    Address source;

    @Nullable
    Address destination;

    long sourcePort;
    long destinationPort;
    long protocol = ABSENT;
    long startNs;

    // Only goflow2 has these.
    boolean sflow;
    int exporter;
    long receivedNs;
    long endNs;
    long samplingRate;
    long tcpFlags;
    long packets;
    long bytes = ABSENT;

    // And only our own rows these.
    boolean ownRow;
    long durationNs = ABSENT;
    long clientPackets;
    long clientBytes;
    long serverPackets;
    long serverBytes;

    private final JsonParser json;

    JsonFields(JsonParser json) {
        this.json = json;
    }

    static boolean namesSource(String field) {
        return field.equals("src_addr") || field.equals("SrcAddr") || field.equals("src_ip");
    }

    /** Reads to the end of the object that the parser has just begun. */
    void read() throws Unusable {
        for (String field; (field = json.nextName()) != null; ) {
            if (json.nextToken() != JsonToken.VALUE_NULL) {
                read(field);
            }
        }
    }

    private void read(String field) throws Unusable {
        switch (field) {
            case "src_addr", "SrcAddr" -> source = address();
            case "src_ip" -> {
                source = address();
                ownRow = true;
            }
            case "dst_addr", "DstAddr", "dst_ip" -> destination = address();
            case "src_port", "SrcPort" -> sourcePort = count();
            case "dst_port", "DstPort" -> destinationPort = count();
            case "proto", "Proto" ->
                protocol = json.hasToken(JsonToken.VALUE_STRING) ? ProtocolKeywords.number(json.getString()) : count();
            case "type", "Type" -> sflow = text().startsWith("SFLOW");
            case "sampler_address", "SamplerAddress" -> exporter = text().hashCode();
            case "sampling_rate", "SamplingRate" -> samplingRate = count();
            case "tcp_flags", "TcpFlags", "TCPFlags" -> tcpFlags = count();
            case "packets", "Packets" -> packets = count();
            case "bytes", "Bytes" -> bytes = count();
            case "time_received_ns" -> receivedNs = time(1);
            case "time_received", "TimeReceived" -> receivedNs = finer(receivedNs, time(FlowTimes.SECOND));
            case "time_flow_start_ns" -> startNs = time(1);
            case "time_flow_start_ms", "TimeFlowStartMs" -> startNs = finer(time(MILLI), startNs);
            case "time_flow_start", "TimeFlowStart", "ts" -> startNs = finer(startNs, time(FlowTimes.SECOND));
            case "time_flow_end_ns" -> endNs = time(1);
            case "time_flow_end_ms", "TimeFlowEndMs" -> endNs = finer(time(MILLI), endNs);
            case "time_flow_end", "TimeFlowEnd" -> endNs = finer(endNs, time(FlowTimes.SECOND));
            case "duration" -> durationNs = seconds();
            case "src_packets" -> clientPackets = count();
            case "src_bytes" -> clientBytes = count();
            case "dst_packets" -> serverPackets = count();
            case "dst_bytes" -> serverBytes = count();
            default -> json.skipChildren();
        }
    }

    private static long finer(long preferred, long otherwise) {
        return preferred != 0 ? preferred : otherwise;
    }

    private String text() throws Unusable {
        require(json.currentToken().isScalarValue(), "text");
        return json.getString();
    }

    private long count() throws Unusable {
        long count =
                json.hasToken(JsonToken.VALUE_NUMBER_INT) && json.getNumberType() != JsonParser.NumberType.BIG_INTEGER
                        ? json.getLongValue()
                        : respeltCount();
        require(count >= 0, "a whole number from 0 to 2^63");
        return count;
    }

    /** Protobuf's JSON has long numbers as text, and a tool that has rewritten a record may spell 5 as 5.0. Negative if it is no count. */
    private long respeltCount() throws Unusable {
        String text = text();
        try {
            return text.length() > MAX_NUMBER_LENGTH ? ABSENT : new BigDecimal(text).longValueExact();
        } catch (NumberFormatException | ArithmeticException _) {
            return ABSENT;
        }
    }

    private long seconds() throws Unusable {
        double micros = json.currentToken().isNumeric() || json.hasToken(JsonToken.VALUE_STRING)
                ? json.getValueAsDouble(ABSENT) * 1e6
                : ABSENT;
        require(micros >= 0 && micros <= Frame.MAX_TIMESTAMP_NS / 1e3, "a number of seconds");
        return Math.round(micros) * 1000;
    }

    /** A number of units since 1970, or RFC 3339. */
    private long time(long unitNs) throws Unusable {
        long ns;
        try {
            ns = json.hasToken(JsonToken.VALUE_STRING) && json.getString().contains(":")
                    ? Duration.between(Instant.EPOCH, Instant.parse(json.getString()))
                            .toNanos()
                    : Math.multiplyExact(count(), unitNs);
        } catch (DateTimeException | ArithmeticException _) {
            ns = ABSENT;
        }
        require(ns >= 0 && ns <= Frame.MAX_TIMESTAMP_NS, "a time from 1970 to 2116");
        return ns;
    }

    private Address address() throws Unusable {
        String text = text();
        long ipv4 = ipv4(text);
        if (ipv4 != ABSENT) {
            return new Address(false, 0, ipv4);
        }
        require(!text.contains("%"), "an IP address");
        try {
            ByteBuffer octets = ByteBuffer.wrap(Inet6Address.ofLiteral(text).getAddress());
            // The JDK takes a mapped address for IPv4.
            return octets.remaining() == Integer.BYTES
                    ? new Address(false, 0, Integer.toUnsignedLong(octets.getInt()))
                    : new Address(true, octets.getLong(), octets.getLong());
        } catch (IllegalArgumentException _) {
            throw wrong("an IP address");
        }
    }

    /** The JDK's parser also takes "7" and "1.2" for addresses. */
    private static long ipv4(String text) {
        long address = 0;
        int octets = 0;
        int octet = ABSENT;
        for (int at = 0; at <= text.length(); at++) {
            char letter = at < text.length() ? text.charAt(at) : '.';
            if (letter >= '0' && letter <= '9' && octet <= 0xFF) {
                octet = Math.max(octet, 0) * 10 + (letter - '0');
            } else if (letter == '.' && octet >= 0 && octet <= 0xFF) {
                address = address << Byte.SIZE | octet;
                octets++;
                octet = ABSENT;
            } else {
                return ABSENT;
            }
        }
        return octets == Integer.BYTES ? address : ABSENT;
    }

    private void require(boolean met, String what) throws Unusable {
        if (!met) {
            throw wrong(what);
        }
    }

    private Unusable wrong(String what) {
        return new Unusable("has a field " + json.currentName() + " that is not " + what);
    }
}
