package io.flowtell.internal.capture;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class LibpcapTest {
    @Test
    void aMissingLibraryIsNamedWithItsPackage() {
        assertThatThrownBy(() -> Libpcap.load(List.of("libabsent.so.1")))
                .isInstanceOf(CaptureException.class)
                .hasMessageContaining("apt install libpcap0.8");
    }
}
