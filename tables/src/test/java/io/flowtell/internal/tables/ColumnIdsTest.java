package io.flowtell.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Statistic;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class ColumnIdsTest {
    @ParameterizedTest
    @CsvFileSource(resources = "cicflowmeter-names.txt", ignoreLeadingAndTrailingWhitespace = false)
    void everySpellingHasTheIdOfVersion4(String version4, String of2017, String of2018) {
        String id = plain(version4);
        assertThat(Stream.of(version4, of2017, of2018, plain(of2018)).map(ColumnIds::of))
                .containsOnly(id);
        if (!Set.of("flow_id", "src_ip", "src_port", "dst_ip", "dst_port", "protocol", "timestamp", "label")
                .contains(id)) {
            assertThat(ColumnIds.isCicFlowMeterFeature(id)).isTrue();
            assertThat(Statistic.named(id)).isNotNull();
        }
    }

    @Test
    void everyStatisticKeepsItsId() {
        for (Statistic statistic : Statistic.values()) {
            assertThat(ColumnIds.of(statistic.column())).isEqualTo(statistic.id());
        }
    }

    @Test
    void otherNamesAreOnlyTidied() {
        assertThat(ColumnIds.of(" Tot Pkts (b) ")).isEqualTo("tot_pkts_b");
        assertThat(ColumnIds.of("Gr\u00F6\u00DFe")).isEqualTo("gr\u00F6\u00DFe");
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "_");
    }
}
