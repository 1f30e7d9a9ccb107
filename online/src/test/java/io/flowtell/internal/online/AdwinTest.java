package io.flowtell.internal.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import org.junit.jupiter.api.Test;

class AdwinTest {
    private final Random random = new Random(1);
    private final Adwin adwin = new Adwin(0.002);

    @Test
    void findsARiseSoonAndForgetsWhatCameBefore() {
        alarms(5000, 0.1);

        assertThat(alarms(200, 0.5)).isPositive();
        alarms(800, 0.5);
        assertThat(adwin.width()).isBetween(800, 1300);
        assertThat(adwin.errorRate()).isCloseTo(0.5, within(0.08));
    }

    @Test
    void followsAFallWithoutAnAlarm() {
        alarms(5000, 0.5);

        assertThat(alarms(1000, 0.05)).isZero();
        assertThat(adwin.errorRate()).isLessThan(0.12);
    }

    @Test
    void raisesFewFalseAlarmsAndKeepsItsWindowBounded() {
        assertThat(alarms(3_000_000, 0.2)).isLessThan(10);
        assertThat(adwin.width()).isBetween(10_000, 660_000);
        assertThat(adwin.errorRate()).isCloseTo(0.2, within(0.01));
    }

    private int alarms(int rows, double errorRate) {
        int alarms = 0;
        for (int left = rows; left > 0; left--) {
            alarms += adwin.add(random.nextDouble() < errorRate) ? 1 : 0;
        }
        return alarms;
    }
}
