package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeatureSetTest {
    @Test
    void noDefaultSetIdentifiesAHostOrNeedsOptingIn() {
        assertThat(Stream.of(FeatureSet.defaults(), FeatureSet.defaults(1), FeatureSet.defaults(20))
                        .flatMap(List::stream)
                        .flatMap(FeatureSetTest::fields))
                .isNotEmpty()
                .noneMatch(field -> field.trait() == Field.Trait.IDENTIFYING || field.trait() == Field.Trait.OPT_IN)
                .noneMatch(field -> field.id().matches(".*(src|dst|prt|port|cksum|_id|_fl|seq|ackn|opt|roh|gap)"));
    }

    @Test
    void theDefaultsOfferAPortableSetThatDecidesEarly() {
        assertThat(FeatureSet.defaults()).anyMatch(set -> !set.dependsOnHost() && !set.waitsLong());
        assertThat(FeatureSet.defaults()).extracting(FeatureSet::name).doesNotHaveDuplicates();
    }

    @Test
    void acdcIs32HeaderFieldsOfThreePacketsWithoutAddressesAndPorts() {
        FeatureSet acdc = FeatureSet.of(List.of("ACDC"), FeatureSet.USUAL_PACKETS);

        assertThat(acdc.name()).isEqualTo("acdc");
        assertThat(fields(acdc)).hasSize(32).noneMatch(field -> field.id().matches(".*(src|dst|prt|port)"));
        assertThat(PacketNeeds.of(acdc.features())).isEqualTo(new PacketNeeds(3, 0));
        // nPrint's 480 bits of IPv4, 480 of TCP and 64 of UDP, less two addresses and four ports.
        assertThat(acdc.features()).hasSize(3 * (1024 - 2 * 32 - 4 * 16));
    }

    @Test
    void namedFieldsCountOnceInAnyOrderAndSpelling() {
        FeatureSet set = FeatureSet.of(List.of("size", " Server-Port", "SIZE"), 2);

        assertThat(set.features()).extracting(Feature::name).containsExactly("server_port", "size_0", "size_1");
    }

    @Test
    void refusesUnknownFieldsAndImpossiblePacketCounts() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> FeatureSet.of(List.of("colour"), 3))
                .withMessageContaining("colour");
        assertThatIllegalArgumentException().isThrownBy(() -> FeatureSet.defaults(0));
        assertThatIllegalArgumentException().isThrownBy(() -> FeatureSet.defaults(21));
    }

    private static Stream<Field> fields(FeatureSet set) {
        return set.features().stream().map(Feature::field).distinct();
    }
}
