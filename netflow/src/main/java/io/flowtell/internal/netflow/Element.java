package io.flowtell.internal.netflow;

/** The information elements that are read, with their numbers in IANA's IPFIX registry, which NetFlow v9 shares. */
enum Element {
    BYTES(1),
    PACKETS(2),
    PROTOCOL(4),
    TCP_FLAGS(6),
    SOURCE_PORT(7),
    SOURCE_IPV4(8, 4),
    INPUT_INTERFACE(10),
    DESTINATION_PORT(11),
    DESTINATION_IPV4(12, 4),
    END_UPTIME(21),
    START_UPTIME(22),
    POST_BYTES(23),
    POST_PACKETS(24),
    SOURCE_IPV6(27, 16),
    DESTINATION_IPV6(28, 16),
    SAMPLING_INTERVAL(34),
    SAMPLER_ID(48),
    SAMPLER_INTERVAL(50),
    TOTAL_BYTES(85),
    TOTAL_PACKETS(86),
    START_SECONDS(150),
    END_SECONDS(151),
    START_MILLIS(152),
    END_MILLIS(153),
    START_MICROS(154, 8),
    END_MICROS(155, 8),
    START_NANOS(156, 8),
    END_NANOS(157, 8),
    START_MICROS_AGO(158),
    END_MICROS_AGO(159),
    BOOT_MILLIS(160),
    DURATION_MILLIS(161),
    DURATION_MICROS(162),
    UDP_SOURCE_PORT(180),
    UDP_DESTINATION_PORT(181),
    TCP_SOURCE_PORT(182),
    TCP_DESTINATION_PORT(183),
    INITIATOR_BYTES(231),
    RESPONDER_BYTES(232),
    BIFLOW_DIRECTION(239),
    INITIATOR_PACKETS(298),
    RESPONDER_PACKETS(299),
    SELECTOR_ID(302),
    PACKET_INTERVAL(305),
    PACKET_SPACE(306),
    TIME_INTERVAL(307),
    TIME_SPACE(308),
    SAMPLE_SIZE(309),
    SAMPLE_POPULATION(310),
    SAMPLING_PROBABILITY(311),
    OBSERVED_SECONDS(322),
    OBSERVED_MILLIS(323),
    REVERSE_BYTES(Wire.REVERSE | 1),
    REVERSE_PACKETS(Wire.REVERSE | 2),
    REVERSE_TCP_FLAGS(Wire.REVERSE | 6),
    REVERSE_TOTAL_BYTES(Wire.REVERSE | 85),
    REVERSE_TOTAL_PACKETS(Wire.REVERSE | 86),
    /** Stands for one that a template lacks; it reads as 0. */
    NONE(-1);

    private static final Element[] ALL = values();

    /** With {@link Wire#REVERSE} for the reverse direction of a biflow. */
    final int number;

    /** 0 for a number, which an exporter may shorten. */
    final int fixedLength;

    Element(int number) {
        this(number, 0);
    }

    Element(int number, int fixedLength) {
        this.number = number;
        this.fixedLength = fixedLength;
    }

    /** {@link #NONE} if it is not read, or cannot have that length. */
    static Element of(int number, int length) {
        for (Element element : ALL) {
            if (element.number == number) {
                boolean fits =
                        element.fixedLength == 0 ? length >= 1 && length <= Long.BYTES : length == element.fixedLength;
                return fits ? element : NONE;
            }
        }
        return NONE;
    }
}
