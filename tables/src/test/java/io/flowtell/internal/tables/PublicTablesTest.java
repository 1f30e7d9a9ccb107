package io.flowtell.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestData;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PublicTablesTest {
    @Test
    void readsIscxVpn() throws IOException {
        try (FeatureTable table = FeatureTable.open(TestData.publicData("tables/iscx-vpn-15s.arff"))) {
            assertThat(table.defaultFeatureIds()).hasSize(23).contains("duration", "flowpktspersecond");
            assertThat(table.hasEndpoints()).isFalse();
            assertThat(table.next()).isTrue();
            assertThat(table.line()).isEqualTo(27);
            assertThat(table.value(0)).isEqualTo(9368711f);
            assertThat(table.label()).isEqualTo("CHAT");
            assertThat(remainingLabels(table))
                    .hasSize(18_757)
                    .containsOnly("BROWSING", "CHAT", "STREAMING", "MAIL", "VOIP", "P2P", "FT");
        }
    }

    @Test
    void readsElec2() throws IOException {
        try (FeatureTable table = FeatureTable.open(TestData.publicData("tables/elec.csv"))) {
            assertThat(table.defaultFeatureIds())
                    .containsExactly("period", "nswprice", "nswdemand", "vicprice", "vicdemand", "transfer");
            assertThat(remainingLabels(table)).hasSize(45_312).containsOnly("0", "1");
            assertThat(table.warnings()).isEmpty();
        }
    }

    private static List<String> remainingLabels(FeatureTable table) throws IOException {
        List<String> labels = new ArrayList<>();
        while (table.next()) {
            labels.add(table.label());
        }
        return labels;
    }
}
