package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.ExportCounter.CUT_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.INCOMPLETE_DATAGRAMS;
import static io.flowtell.internal.capture.ExportCounter.NOT_EXPORT;
import static io.flowtell.internal.netflow.Messages.frame;
import static io.flowtell.internal.netflow.Messages.ip;
import static io.flowtell.internal.netflow.Messages.version5;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CapturedExportTest {
    private static final byte[] LARGE = version5(0, 0, 60);

    @Property(seed = "1", tries = 30)
    void fragmentsArePutTogetherInAnyOrder(@ForAll long seed, @ForAll boolean ipv6) throws IOException {
        byte[] ip = ipv6 ? Headers.ip("2001:db8::1", "2001:db8::2", 17, Headers.udp(1, 9, LARGE)) : ip(LARGE);
        List<byte[]> fragments = new ArrayList<>(Headers.fragments(ip, 1, 1000));
        fragments.addAll(Headers.fragments(ip, 2, 704));
        fragments.addAll(Headers.fragments(ip, 3, 1000).subList(1, 3));
        Collections.shuffle(fragments, new Random(seed));

        Collected out = read(fragments.stream().map(Messages::frame).toList());

        assertThat(out.records)
                .hasSize(120)
                .containsOnly(new Collected().decode(LARGE).records.getFirst());
        assertThat(out.problems()).isEqualTo(Map.of(INCOMPLETE_DATAGRAMS, 1L));
    }

    @Test
    void otherTrafficAndCutDatagramsAreCounted() throws IOException {
        List<TestPacket> packets =
                new ArrayList<>(Conversation.tcp().handshake().packets());
        packets.add(frame(ip(new byte[200])).snap(96));
        packets.add(frame(ip(LARGE)).snap(96));
        assertThat(read(packets).problems()).isEqualTo(Map.of(NOT_EXPORT, 4L, CUT_DATAGRAMS, 1L));
    }

    private static Collected read(List<TestPacket> packets) throws IOException {
        return new Collected().drain(new CapturedExport(new MemorySource(packets)));
    }
}
