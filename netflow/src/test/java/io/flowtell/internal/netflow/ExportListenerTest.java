package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.ExportCounter.KERNEL_DROPS;
import static io.flowtell.internal.netflow.Messages.version5;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class ExportListenerTest {
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    @Test
    void everyDatagramIsReadOrCountedAsDropped() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/net/udp")));
        try (ExportListener listener = new ExportListener(LOOPBACK);
                DatagramChannel exporter = DatagramChannel.open()) {
            byte[] padded = Arrays.copyOf(version5(0, 0, 1), 60_000);
            int sent = 2 * listener.bufferBytes() / padded.length + 10;
            for (int i = 0; i < sent; i++) {
                exporter.send(ByteBuffer.wrap(padded), listener.address());
            }
            listener.stop();
            Collected out = new Collected().drain(listener);

            assertThat(out.count(KERNEL_DROPS)).isPositive();
            assertThat(out.records).isNotEmpty().hasSize(sent - (int) out.count(KERNEL_DROPS));
        }
    }

    @Test
    void aPortInUseIsRefused() throws IOException {
        try (ExportListener first = new ExportListener(LOOPBACK)) {
            assertThatThrownBy(() -> new ExportListener(first.address()))
                    .hasMessageContainingAll("cannot listen", "a free port");
        }
    }
}
