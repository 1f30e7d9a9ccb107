package io.flowtell.internal.training;

import static io.flowtell.internal.encoder.Field.*;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A named choice of features to train on.
 *
 * @param leastRounds the boosting rounds before which training does not stop early
 */
public record FeatureSet(String name, List<Feature> features, int leastRounds) {
    /** The packets that AC-DC reads, and the data packets that a model may wait for without having to earn it. */
    public static final int USUAL_PACKETS = 3;

    private static final int DEEP_PACKETS = 10;

    private static final String ACDC_NAME = "acdc";

    /** LightGBM's default. The {@code acdc} set exists to be compared with figures that were made with it. */
    private static final int ACDC_ROUNDS = 100;

    private static final List<Field> SIZES = List.of(PROTO, PARTIAL, SIZE);

    /** TTL, window, flags and lengths. */
    private static final List<Field> HEADERS = List.of(
            IPV4_TOS,
            IPV4_TL,
            IPV4_DFBIT,
            IPV4_TTL,
            IPV6_TC,
            IPV6_LEN,
            IPV6_HL,
            TCP_DOFF,
            TCP_CWR,
            TCP_ECE,
            TCP_ACKF,
            TCP_PSH,
            TCP_RST,
            TCP_SYN,
            TCP_FIN,
            TCP_WSIZE);

    /** Table 4 of the AC-DC paper: IPv4, TCP and UDP without addresses and ports. */
    private static final List<Field> ACDC = List.of(
            IPV4_VER,
            IPV4_HL,
            IPV4_TOS,
            IPV4_TL,
            IPV4_ID,
            IPV4_RBIT,
            IPV4_DFBIT,
            IPV4_MFBIT,
            IPV4_FOFF,
            IPV4_TTL,
            IPV4_PROTO,
            IPV4_CKSUM,
            IPV4_OPT,
            TCP_SEQ,
            TCP_ACKN,
            TCP_DOFF,
            TCP_RES,
            TCP_NS,
            TCP_CWR,
            TCP_ECE,
            TCP_URG,
            TCP_ACKF,
            TCP_PSH,
            TCP_RST,
            TCP_SYN,
            TCP_FIN,
            TCP_WSIZE,
            TCP_CKSUM,
            TCP_URP,
            TCP_OPT,
            UDP_LEN,
            UDP_CKSUM);

    public FeatureSet(String name, List<Feature> features) {
        this(name, features, 1);
    }

    /** What training tries when it is not told: sizes of few or many data packets, with and without header fields. */
    public static List<FeatureSet> defaults() {
        return Stream.concat(defaults(USUAL_PACKETS).stream(), defaults(DEEP_PACKETS).stream())
                .toList();
    }

    /** The same for one number of data packets. */
    public static List<FeatureSet> defaults(int packets) {
        List<Feature> sizes = features(SIZES, packets);
        List<Feature> both = new ArrayList<>(sizes);
        both.addAll(features(HEADERS, Math.min(packets, USUAL_PACKETS)));
        return List.of(new FeatureSet(describe(sizes), sizes), new FeatureSet(describe(both), both));
    }

    /**
     * The named fields over this many packets.
     *
     * @param names of fields, or {@code acdc} for that paper's 32
     * @throws IllegalArgumentException if a name is unknown
     */
    public static FeatureSet of(List<String> names, int packets) {
        Set<Field> fields = EnumSet.noneOf(Field.class);
        for (String name : names) {
            fields.addAll(name.strip().equalsIgnoreCase(ACDC_NAME) ? ACDC : List.of(Field.named(name)));
        }
        List<Feature> features = features(List.copyOf(fields), packets);
        return fields.equals(EnumSet.copyOf(ACDC))
                ? new FeatureSet(ACDC_NAME, features, ACDC_ROUNDS)
                : new FeatureSet(describe(features), features);
    }

    /** The features that pass, under another name. Training on them may stop at any round. */
    FeatureSet narrowed(String newName, Predicate<Feature> kept) {
        return new FeatureSet(newName, features.stream().filter(kept).toList());
    }

    boolean isAcdc() {
        return name.equals(ACDC_NAME);
    }

    boolean waitsLong() {
        return !Feature.areOfRecords(features) && PacketNeeds.of(features).dataPackets() > USUAL_PACKETS;
    }

    boolean dependsOnHost() {
        return features.stream().anyMatch(feature -> feature.field().trait() == Field.Trait.HOST_DEPENDENT);
    }

    /** A short name such as {@code sizes3_port}, since every verdict carries it. */
    private static String describe(List<Feature> features) {
        PacketNeeds needs = PacketNeeds.of(features);
        List<Field> fields = features.stream().map(Feature::field).toList();
        StringJoiner name = new StringJoiner("_").setEmptyValue("proto");
        if (fields.contains(SIZE)) {
            name.add("sizes" + needs.dataPackets());
        }
        if (fields.contains(GAP)) {
            name.add("gaps");
        }
        if (fields.contains(SERVER_PORT)) {
            name.add("port");
        }
        if (needs.readsHeaders()) {
            name.add("headers");
        }
        return name.toString();
    }

    private static List<Feature> features(List<Field> fields, int packets) {
        if (packets < 1 || packets > FlowRules.MAX_PACKETS) {
            throw new IllegalArgumentException("the number of packets must be from 1 to " + FlowRules.MAX_PACKETS);
        }
        return fields.stream()
                .flatMap(field -> field.features(packets).stream())
                .toList();
    }
}
