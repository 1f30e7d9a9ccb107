package io.flowtell.internal.tables;

import static io.flowtell.internal.tables.TableRows.ABSENT;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.FlowRecord.Role;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.Connections;
import io.flowtell.internal.pipeline.Statistics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The flow records in what {@code nfdump -o csv} prints. Several files are one stream, so a flow's two directions may lie in two. */
public final class NfdumpTable implements PacketSource {
    private static final int ROWS_PER_POLL = 256;

    /** Headings that no other program has together: of 1.6 and early 1.7, and of later releases. */
    private static final List<Set<String>> SIGNATURES =
            List.of(Set.of("ts", "td", "sa", "da", "ipkt", "ibyt"), Set.of("firstseen", "srcaddr", "dstaddr"));

    /** From the lowest bit. */
    private static final String FLAG_LETTERS = "FSRPAUEC";

    private final Iterator<Path> files;
    private final Consumer<String> warnings;

    private final Map<String, Long> earlierOddities = new TreeMap<>();

    private @Nullable OpenFile current;

    /**
     * Opens the first file.
     *
     * @param warnings takes what was passed over in each file, at its end
     */
    public NfdumpTable(List<Path> files, Consumer<String> warnings) throws IOException {
        this.files = List.copyOf(files).iterator();
        this.warnings = warnings;
        openNext();
    }

    /** By its name and header. False for a pipe, which can be read only once, and for what cannot be read. */
    public static boolean isNfdump(Path file) {
        if (!FeatureTable.isTable(file) || !Files.isRegularFile(file)) {
            return false;
        }
        try (TableText text = TableText.open(file)) {
            List<String> headings = Syntax.of(text).headings().stream()
                    .map(heading -> heading.toLowerCase(Locale.ROOT))
                    .toList();
            return SIGNATURES.stream().anyMatch(headings::containsAll);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        OpenFile file = current;
        if (file == null) {
            return END;
        }
        for (int row = 0; row < ROWS_PER_POLL; row++) {
            if (!file.next()) {
                file.rows.warnings().forEach(warnings);
                openNext();
                return row;
            }
            deliver(file.endpoints, handler);
        }
        return ROWS_PER_POLL;
    }

    @Override
    public void close() throws IOException {
        OpenFile file = current;
        current = null;
        if (file != null) {
            file.rows.addCountsTo(earlierOddities);
            file.rows.close();
        }
    }

    /** So far, as {@link Statistics#table}. */
    public Map<String, Long> oddities() {
        Map<String, Long> oddities = new TreeMap<>(earlierOddities);
        if (current != null) {
            current.rows.addCountsTo(oddities);
        }
        return oddities;
    }

    private void openNext() throws IOException {
        close();
        if (files.hasNext()) {
            OpenFile file = new OpenFile(TableRows.open(files.next()));
            if (!file.endpoints.hasAllColumns()) {
                file.rows.close();
                throw new CaptureException(
                        file.rows.file()
                                + " lacks a start, duration, protocol, address, port or counter; print it with plain nfdump -o csv");
            }
            current = file;
        }
    }

    /** A row with both directions has one start, duration and set of flags for the two. With -b, its source may be the server. */
    private static void deliver(Endpoints row, PacketHandler handler) {
        FlowRecord request = row.request;
        if (row.replyPackets == 0) {
            request.role = Role.UNKNOWN;
            handler.onFlowRecord(request);
            return;
        }
        boolean serverFirst = Connections.isServerFirst(
                request.protocol == IpProtocol.TCP, request.sourcePort, request.destinationPort);
        request.role = serverFirst ? Role.SERVER : Role.CLIENT;
        handler.onFlowRecord(request);
        request.turnAround();
        request.packets = row.replyPackets;
        request.bytes = row.replyBytes;
        handler.onFlowRecord(request);
    }

    /** Letters among dots; version 1.6 writes a number in hexadecimal when CWR or ECE is set. */
    private static int parseFlags(String text) {
        if (text.matches("0x\\p{XDigit}{1,2}")) {
            return HexFormat.fromHexDigits(text.substring(2));
        }
        return text.chars()
                .map(FLAG_LETTERS::indexOf)
                .filter(bit -> bit >= 0)
                .reduce(0, (flags, bit) -> flags | 1 << bit);
    }

    private static final class OpenFile {
        final TableRows rows;
        final Endpoints endpoints;

        private final int flagsColumn;
        private final int exporterColumn;
        private final NfdumpTrailer trailer = new NfdumpTrailer();
        private final CellCache<Integer> flags = new CellCache<>(NfdumpTable::parseFlags);
        private final CellCache<String> texts = new CellCache<>(text -> text);

        OpenFile(TableRows rows) {
            this.rows = rows;
            endpoints = new Endpoints(rows);
            flagsColumn = rows.find("flg", "flags");
            exporterColumn = rows.find("ra", "routerip");
        }

        boolean next() throws IOException {
            do {
                if (!rows.nextOfAnyWidth()) {
                    return false;
                }
            } while (trailer.includes(texts.get(rows.cells, 0)) || !rows.isWhole());
            endpoints.read();
            endpoints.checkComplete();
            FlowRecord record = endpoints.request;
            if (record.protocol != IpProtocol.TCP && record.protocol != IpProtocol.UDP) {
                record.sourcePort = 0;
                record.destinationPort = 0;
            }
            record.tcpFlags =
                    flagsColumn == ABSENT || record.protocol != IpProtocol.TCP ? 0 : flags.get(rows.cells, flagsColumn);
            record.exporter = exporterColumn == ABSENT
                    ? 0
                    : texts.get(rows.cells, exporterColumn).hashCode();
            return true;
        }
    }
}
