package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FeatureChoiceTest {
    @ParameterizedTest
    @CsvSource({
        "ipv4_ttl, 3, 919, false",
        "ipv4_ttl, 3, 921, true",
        "size, 4, 919, false",
        "size, 4, 921, true",
        "size, 2, 901, true",
        "size, 2, 899, false"
    })
    void aDemandingSetMustGainTwoHundredths(String field, int packets, int f1Thousandths, boolean wins) {
        Trial modest = result("size", 3, 900);
        Trial rival = result(field, packets, f1Thousandths);

        assertThat(Portability.choose(List.of(modest, rival))).isSameAs(wins ? rival : modest);
        assertThat(Portability.choose(List.of(rival, modest))).isSameAs(wins ? rival : modest);
    }

    @Test
    void theGainIsCountedFromTheBestModestSet() {
        Trial bestModest = result("size", 3, 900);

        assertThat(Portability.choose(List.of(result("proto", 1, 500), result("size", 10, 910), bestModest)))
                .isSameAs(bestModest);
    }

    @ParameterizedTest
    @CsvSource({"949, false", "951, true"})
    void hostDependentFieldsMustAlsoGainOverALongerWait(int f1Thousandths, boolean wins) {
        Trial longer = result("size", 10, 930);
        Trial headers = result("ipv4_ttl", 3, f1Thousandths);

        assertThat(Portability.choose(List.of(result("size", 3, 900), longer, headers)))
                .isSameAs(wins ? headers : longer);
    }

    @Test
    void withoutAPortableSetTheBestWins() {
        Trial best = result("tcp_wsize", 3, 901);

        assertThat(Portability.choose(List.of(result("ipv4_ttl", 3, 900), best)))
                .isSameAs(best);
    }

    private static Trial result(String field, int packets, int f1Thousandths) {
        return LadderTest.trial(FeatureSet.of(List.of(field), packets), f1Thousandths / 1000.0, 1);
    }
}
