package io.flowtell.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NfdumpTableTest {
    private static final String CLASSIC = "ts,te,td,sa,da,sp,dp,pr,flg,fwd,stos,ipkt,ibyt,opkt,obyt,ra\n";
    private static final String TRAILER = "Summary\nflows,bytes,packets,avg_bps,avg_pps,avg_bpp\n2,3,4,5,6,7\n";
    private static final String RECENT =
            "firstSeen,duration,proto,srcAddr,srcPort,dstAddr,dstPort,packets,bytes,flows\n";

    @TempDir
    Path folder;

    @Test
    void splitsARowWithBothDirectionsAndPassesOverTrailers() throws IOException {
        String row =
                "2024-01-31 09:30:00,2024-01-31 09:30:01,1.250,192.0.2.1,192.0.2.2,443,50000,TCP,...AP.S.,0,0,6,900,4,300,0.0.0.0\n";
        String server = "SERVER c0000201:443>c0000202:50000 6 flags 1a 2024-01-31T09:30:00Z 1250ms 6/900";
        String client = "CLIENT c0000202:50000>c0000201:443 6 flags 1a 2024-01-31T09:30:00Z 1250ms 4/300";
        assertThat(records(CLASSIC + row + TRAILER + CLASSIC + row.replace("...AP.S.", "0x1a") + TRAILER))
                .containsExactly(server, client, server, client);
        assertThat(records(CLASSIC + "No matching flows\n" + TRAILER)).isEmpty();
    }

    @Test
    void readsTheHeaderOfRecentReleases() throws IOException {
        assertThat(records(RECENT + "2024-01-31 09:30:00.250,0.000,58,2001:db8::1,0,2001:db8::2,128.0,1,104,1\n"))
                .containsExactly("UNKNOWN 1:0>2:0 58 flags 0 2024-01-31T09:30:00.250Z 0ms 1/104");
        assertThat(records(RECENT)).isEmpty();
    }

    @Test
    void refusesWhatItCannotUse() throws IOException {
        assertThat(NfdumpTable.isNfdump(
                        Files.writeString(folder.resolve("v.csv"), "ts,src_ip,dst_ip,packets\n1,a,b,2\n")))
                .isFalse();
        assertThatIOException()
                .isThrownBy(() -> records("firstSeen,srcAddr,dstAddr,bytes\n"))
                .withMessageContaining("plain nfdump -o csv");
        assertThatIOException()
                .isThrownBy(() -> records(RECENT + "2024-01-31 09:30:00,0,6,192.0.2.1,1,host,2,1,40,1\n"))
                .withMessageContaining("line 2: dst_ip 'host'");
        assertThatIOException()
                .isThrownBy(() -> records(RECENT + "2024-01-31 09:30:00,0,6,192.0.2.1,1,192.0.2.2,2,1,1.2 M,1\n"))
                .withMessageContaining("line 2: bytes '1.2 M'");
    }

    private List<String> records(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("flows.csv"), text);
        assertThat(NfdumpTable.isNfdump(file)).isTrue();
        List<String> records = new ArrayList<>();
        PacketHandler handler = new PacketHandler() {
            @Override
            public void onFrame(Frame frame) {
                throw new AssertionError("a table has no frames");
            }

            @Override
            public void onFlowRecord(FlowRecord flow) {
                records.add(String.format(
                        Locale.ROOT,
                        "%s %x:%d>%x:%d %d flags %x %s %dms %d/%d",
                        flow.role,
                        flow.sourceLow,
                        flow.sourcePort,
                        flow.destinationLow,
                        flow.destinationPort,
                        flow.protocol,
                        flow.tcpFlags,
                        Instant.EPOCH.plusNanos(flow.startNs),
                        flow.durationNs / 1_000_000,
                        flow.packets,
                        flow.bytes));
            }
        };
        try (NfdumpTable table = new NfdumpTable(List.of(file), _ -> {})) {
            while (table.poll(handler) != PacketSource.END) {
                // The handler takes the records.
            }
        }
        return records;
    }
}
