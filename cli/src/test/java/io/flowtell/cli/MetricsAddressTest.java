package io.flowtell.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class MetricsAddressTest {
    @ParameterizedTest
    @CsvSource({"9464, true", ":9464, true", "[::1]:9464, true", "0.0.0.0:9464, false"})
    void isOnLoopbackUnlessAnotherHostIsNamed(String text, boolean loopback) {
        InetSocketAddress address = new MetricsAddress().convert(text);

        assertThat(address.getAddress().isLoopbackAddress()).isEqualTo(loopback);
        assertThat(address.getPort()).isEqualTo(9464);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "port", "70000", "127.0.0.1"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> new MetricsAddress().convert(text)).isInstanceOf(TypeConversionException.class);
    }
}
