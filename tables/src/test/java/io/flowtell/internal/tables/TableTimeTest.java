package io.flowtell.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.flowtell.internal.capture.Conversation;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableTimeTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2023-11-14T22:13:20Z", "2023-11-14t22:13:20.000000z", "2023-11-14 22:13:20", "2023-11-14 22:13:20 UTC",
                "2023-11-15T00:13:20+02:00", "2023-11-14 17:13:20 -0500", "2023-11-14 23:13:20+01",
                        "2023/11/14 22:13:20",
                "14.11.2023 22:13:20", "11/14/2023 10:13:20 PM", "11/15/2023 12:13:20 AM GMT+2", "14 Nov 2023 22:13:20",
                "November 14, 2023, 22:13:20", "1700000000", "1700000000,0"
            })
    void readsOneMomentInManySpellings(String text) {
        assertThat(TableTime.parse(text)).isEqualTo(new TableTime(Conversation.START_NS, Conversation.START_NS));
    }

    @Test
    void keepsFractionsWholeDaysAndTheFarFuture() {
        assertThat(TableTime.parse("1700000000.25").startNs()).isEqualTo(Conversation.START_NS + 250_000_000);
        assertThat(TableTime.parse("2023-11-14T22:13:20.0000000019Z").startNs()).isEqualTo(Conversation.START_NS + 1);
        assertThat(TableTime.parse("02/02/1970"))
                .isEqualTo(new TableTime(
                        Duration.ofDays(32).toNanos(), Duration.ofDays(33).toNanos()));
        assertThat(TableTime.parse("9999-12-31").endNs()).isEqualTo(Long.MAX_VALUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "45244.5",
                "20231114",
                "1700000000000",
                "1.7E+09",
                "14/11/23",
                "22:13:20",
                "2023-02-30",
                "2023-11-14 22:13 CET",
                "2023-11-14 25:00"
            })
    void refusesWhatItWouldHaveToGuess(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> TableTime.parse(text))
                .withMessageContaining("is not a time");
    }
}
