package io.flowtell.internal.labels;

import static io.flowtell.internal.labels.NamePackets.tls;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NameRulesTest {
    @TempDir
    Path folder;

    private NameRules rules(String rows) throws IOException {
        return NameRules.shipped().extendedBy(Files.writeString(folder.resolve("rules.csv"), "label,match\n" + rows));
    }

    @Test
    void patternsAreTakenAsPeopleWriteThemAndWinOverShippedOnes() throws IOException {
        NameRules rules = rules(
                "Mine,*.A.com .corp google.com. bücher.de https://b.com:8443/x?y\nMINE,c.com\nZoom,x.c.com\nech-cover,d.com");
        assertThat(Stream.of("w.a.com", "b.corp", "meet.google.com", "xn--bcher-kva.de", "b.com", "c.com")
                        .map(rules::labelOf))
                .containsOnly("Mine");
        assertThat(Stream.of("x.c.com", "zoom.us").map(rules::labelOf)).containsOnly("Zoom");
        assertThat(rules.labelOf("aa.com")).isNull();
        assertThat(rules.isCover("d.com")).isTrue();
    }

    @Test
    void theLongestRangeComesBetweenDomainRulesAndRegistrableDomains() throws IOException {
        List<TestPacket> packets =
                List.of(tls(0, 50_000, "zoom.us", -1), tls(1, 50_001, "a.test", -1), tls(2, 50_002, "", -1));
        assertThat(new NameRun(rules("wide,198.0.0.0/8 ::/0\nnear,198.51.100.0/24"), packets).labels)
                .containsExactly("zoom TLS", "near ADDRESS", "near ADDRESS");
    }

    @Test
    void unknownIsNoLabel() throws IOException {
        List<TestPacket> packets = List.of(
                tls(0, 50_000, "unknown", -1), tls(1, 50_001, "w.clinic.test", -1), tls(2, 50_002, "a.test", -1));
        assertThat(new NameRun(packets).labels).containsExactly("none", "clinic.test TLS", "a.test TLS");
        assertThat(new NameRun(rules("Unknown,clinic.test"), packets).labels)
                .containsExactly("none", "none", "a.test TLS");
    }

    @Test
    void aWrongRuleIsRefusedWithItsLine() {
        for (String row : List.of("b,A.com", "b,10.0.0.0/33", "b,10.0.0", "b,x*.com", "b,netflix", "b,", ",b.com")) {
            assertThatThrownBy(() -> rules("a,a.com\n" + row)).hasMessageContaining("line 3");
        }
    }
}
