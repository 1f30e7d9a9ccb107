package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestData;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class C50AccuracyTest {
    @ParameterizedTest
    @CsvSource({"1, 0.852", "10, 0.888", "100, 0.899"})
    void isAsAccurateAsRsC50OnIscxVpn(int trials, double accuracyOfR) throws IOException {
        Path table = TestData.publicData("tables/iscx-vpn-15s.arff");

        double accuracy = C50Task.everyOtherRow(table, 1)
                .accuracy(C50Task.everyOtherRow(table, 0).fit(trials, 2));

        assertThat(accuracy).isGreaterThan(accuracyOfR - 0.005);
    }
}
