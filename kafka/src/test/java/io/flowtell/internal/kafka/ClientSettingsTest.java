package io.flowtell.internal.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.junit.jupiter.api.Test;

class ClientSettingsTest {
    @Test
    void aFailedHandshakeSaysWhyAndBlamesNoPassword() throws IOException {
        Exception error = new SslAuthenticationException(
                "SSL handshake failed", new SSLHandshakeException("No name matching broker found"));

        assertThat(ClientSettings.read("broker:9092", null).failure("publish", error))
                .hasMessageContainingAll("No name matching broker found", "ssl.truststore.location")
                .hasMessageNotContaining("credentials");
    }
}
