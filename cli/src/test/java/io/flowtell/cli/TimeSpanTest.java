package io.flowtell.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class TimeSpanTest {
    @ParameterizedTest
    @CsvSource({"500us, 500000", "500 µs, 500000", "2.5MS, 2500000", ".5s, 500000000", "80ns, 80"})
    void readsANumberWithItsUnit(String text, long nanoseconds) {
        assertThat(new TimeSpan().convert(text)).hasNanos(nanoseconds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "ms", "-1ms", "1m", "1,5ms"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> new TimeSpan().convert(text)).isInstanceOf(TypeConversionException.class);
    }
}
