package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Field.Trait.HOST_DEPENDENT;
import static io.flowtell.internal.encoder.Field.Trait.IDENTIFYING;
import static io.flowtell.internal.encoder.Field.Trait.OPT_IN;
import static io.flowtell.internal.encoder.Field.Trait.PORTABLE;
import static io.flowtell.internal.ringbuffer.HeaderBytes.Layer.ICMP;
import static io.flowtell.internal.ringbuffer.HeaderBytes.Layer.IPV4;
import static io.flowtell.internal.ringbuffer.HeaderBytes.Layer.IPV6;
import static io.flowtell.internal.ringbuffer.HeaderBytes.Layer.TCP;
import static io.flowtell.internal.ringbuffer.HeaderBytes.Layer.UDP;

import io.flowtell.internal.ringbuffer.HeaderBytes.Layer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The catalogue of everything a model can know about a flow. Header fields have nPrint's names and order, and give one
 * feature a bit: 0, 1, or -1 where the packet lacks it. Model files store the names, so they never change.
 */
public enum Field {
    /** The IP protocol number. */
    PROTO(Scope.FLOW, 8, PORTABLE),
    /** 1 for a TCP flow whose handshake was missed, else 0. */
    PARTIAL(Scope.FLOW, 1, PORTABLE),
    /** 0 for protocols without ports. */
    SERVER_PORT(Scope.FLOW, 16, OPT_IN),
    /** Payload bytes: positive from the client, negative from the server, 0 if the flow has no such packet. */
    SIZE(Scope.DATA_PACKET, 17, PORTABLE),
    /** Microseconds since the data packet before, or else the flow's first packet; -1 if there is no such packet. */
    GAP(Scope.DATA_PACKET, 21, OPT_IN),

    /** Any number that describes a whole record; each {@link Feature} says which. */
    STATISTIC(Scope.RECORD, 32, OPT_IN),

    IPV4_VER(IPV4, 0, 4, HOST_DEPENDENT),
    IPV4_HL(IPV4, 4, 4, HOST_DEPENDENT),
    IPV4_TOS(IPV4, 8, 8, HOST_DEPENDENT),
    IPV4_TL(IPV4, 16, 16, HOST_DEPENDENT),
    IPV4_ID(IPV4, 32, 16, IDENTIFYING),
    IPV4_RBIT(IPV4, 48, 1, HOST_DEPENDENT),
    IPV4_DFBIT(IPV4, 49, 1, HOST_DEPENDENT),
    IPV4_MFBIT(IPV4, 50, 1, HOST_DEPENDENT),
    IPV4_FOFF(IPV4, 51, 13, HOST_DEPENDENT),
    IPV4_TTL(IPV4, 64, 8, HOST_DEPENDENT),
    IPV4_PROTO(IPV4, 72, 8, PORTABLE),
    IPV4_CKSUM(IPV4, 80, 16, IDENTIFYING),
    IPV4_SRC(IPV4, 96, 32, IDENTIFYING),
    IPV4_DST(IPV4, 128, 32, IDENTIFYING),
    IPV4_OPT(IPV4, 160, 320, IDENTIFYING),

    IPV6_VER(IPV6, 0, 4, HOST_DEPENDENT),
    IPV6_TC(IPV6, 4, 8, HOST_DEPENDENT),
    IPV6_FL(IPV6, 12, 20, IDENTIFYING),
    IPV6_LEN(IPV6, 32, 16, HOST_DEPENDENT),
    IPV6_NH(IPV6, 48, 8, PORTABLE),
    IPV6_HL(IPV6, 56, 8, HOST_DEPENDENT),
    IPV6_SRC(IPV6, 64, 128, IDENTIFYING),
    IPV6_DST(IPV6, 192, 128, IDENTIFYING),

    TCP_SPRT(TCP, 0, 16, IDENTIFYING),
    TCP_DPRT(TCP, 16, 16, IDENTIFYING),
    TCP_SEQ(TCP, 32, 32, IDENTIFYING),
    TCP_ACKN(TCP, 64, 32, IDENTIFYING),
    TCP_DOFF(TCP, 96, 4, HOST_DEPENDENT),
    TCP_RES(TCP, 100, 3, HOST_DEPENDENT),
    TCP_NS(TCP, 103, 1, HOST_DEPENDENT),
    TCP_CWR(TCP, 104, 1, HOST_DEPENDENT),
    TCP_ECE(TCP, 105, 1, HOST_DEPENDENT),
    TCP_URG(TCP, 106, 1, HOST_DEPENDENT),
    TCP_ACKF(TCP, 107, 1, HOST_DEPENDENT),
    TCP_PSH(TCP, 108, 1, HOST_DEPENDENT),
    TCP_RST(TCP, 109, 1, HOST_DEPENDENT),
    TCP_SYN(TCP, 110, 1, HOST_DEPENDENT),
    TCP_FIN(TCP, 111, 1, HOST_DEPENDENT),
    TCP_WSIZE(TCP, 112, 16, HOST_DEPENDENT),
    TCP_CKSUM(TCP, 128, 16, IDENTIFYING),
    TCP_URP(TCP, 144, 16, HOST_DEPENDENT),
    /** Identifying, because timestamp values are among the options. */
    TCP_OPT(TCP, 160, 320, IDENTIFYING),

    UDP_SPORT(UDP, 0, 16, IDENTIFYING),
    UDP_DPORT(UDP, 16, 16, IDENTIFYING),
    UDP_LEN(UDP, 32, 16, PORTABLE),
    UDP_CKSUM(UDP, 48, 16, IDENTIFYING),

    ICMP_TYPE(ICMP, 0, 8, PORTABLE),
    ICMP_CODE(ICMP, 8, 8, PORTABLE),
    ICMP_CKSUM(ICMP, 16, 16, IDENTIFYING),
    ICMP_ROH(ICMP, 32, 32, IDENTIFYING);

    /** What a field has one value for. */
    public enum Scope {
        FLOW,
        /** Each of the first packets that carry a payload. */
        DATA_PACKET,
        /** Each of the first packets, bit by bit. */
        HEADER,
        /** A flow's record, once that has ended. */
        RECORD
    }

    /** How well what a model learns from a field carries over to another network. */
    public enum Trait {
        PORTABLE,
        /** Says as much about the operating system and the path as about the application. */
        HOST_DEPENDENT,
        /** Tells one host or flow from another; no default model sees it. */
        IDENTIFYING,
        /** Useful in some networks and misleading in others; used only when asked for. */
        OPT_IN
    }

    private final Scope scope;
    private final @Nullable Layer layer;
    private final int firstBit;
    private final int width;
    private final Trait trait;

    Field(Scope scope, int width, Trait trait) {
        this(scope, null, 0, width, trait);
    }

    Field(Layer layer, int firstBit, int width, Trait trait) {
        this(Scope.HEADER, layer, firstBit, width, trait);
    }

    Field(Scope scope, @Nullable Layer layer, int firstBit, int width, Trait trait) {
        this.scope = scope;
        this.layer = layer;
        this.firstBit = firstBit;
        this.width = width;
        this.trait = trait;
    }

    /**
     * The field with this name, in any letter case and with hyphens or underscores.
     *
     * @throws IllegalArgumentException if there is none
     */
    public static Field named(String name) {
        try {
            return valueOf(name.strip().replace('-', '_').toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("there is no field '" + name + "'", e);
        }
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public Scope scope() {
        return scope;
    }

    /** In bits. */
    public int width() {
        return width;
    }

    public Trait trait() {
        return trait;
    }

    /** The field's features over a flow's first packets; none for {@link #STATISTIC}. */
    public List<Feature> features(int packets) {
        List<Feature> features = new ArrayList<>();
        for (int packet = 0; packet < (scope == Scope.RECORD ? 0 : scope == Scope.FLOW ? 1 : packets); packet++) {
            for (int bit = 0; bit < (scope == Scope.HEADER ? width : 1); bit++) {
                features.add(new Feature(this, packet, bit));
            }
        }
        return features;
    }

    /** Only for header fields. */
    public Layer layer() {
        return Objects.requireNonNull(layer);
    }

    /** Counted from the most significant bit of the layer's first byte. */
    public int firstBit() {
        return firstBit;
    }
}
