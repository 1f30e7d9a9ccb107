package io.flowtell.internal.netflow;

/** Finds how many packets each sampled one stands for. A rate of 0 is one that is not known. */
final class Sampling {
    private static final double MAX_RATE = 1L << 32;

    // Scopes. Ids are added to the last two.
    private static final long EXPORTER = 0;
    private static final long LATEST_SAMPLER = 1;
    private static final long INTERFACE = 1L << 61;
    private static final long SAMPLER = 1L << 62;

    private Sampling() {}

    /** Keeps the rate of an option record, if it has one. False if there is no room. */
    static boolean learn(Template option, Definitions known) {
        double rate = stated(option);
        if (rate == 0) {
            return true;
        }
        Layout record = option.layout;
        if (option.sampler != Element.NONE) {
            return known.defineRate(SAMPLER ^ record.get(option.sampler), rate)
                    && known.defineRate(LATEST_SAMPLER, rate);
        }
        long input = record.get(Element.INPUT_INTERFACE);
        return known.defineRate(input == 0 ? EXPORTER : INTERFACE ^ input, rate);
    }

    /** For a flow's record: its own rate, else its sampler's, its interface's or its exporter's. */
    static double rate(Template template, Definitions known) {
        double rate = template.rate == Element.NONE ? 0 : stated(template);
        if (rate != 0 || !known.hasRates()) {
            return rate;
        }
        boolean named = template.sampler != Element.NONE;
        rate = named ? known.rate(SAMPLER ^ template.layout.get(template.sampler)) : 0;
        rate = rate != 0 ? rate : known.rate(INTERFACE ^ template.layout.get(Element.INPUT_INTERFACE));
        rate = rate != 0 ? rate : known.rate(EXPORTER);
        return rate != 0 || named ? rate : known.rate(LATEST_SAMPLER);
    }

    /** The schemes of RFC 5477, and NetFlow's one in N. */
    private static double stated(Template template) {
        Layout record = template.layout;
        double value = (double) record.get(template.rate);
        double rate = switch (template.rate) {
            case PACKET_INTERVAL ->
                record.has(Element.PACKET_SPACE) ? 1 + record.get(Element.PACKET_SPACE) / value : value;
            case TIME_INTERVAL -> 1 + record.get(Element.TIME_SPACE) / value;
            case SAMPLE_SIZE -> record.get(Element.SAMPLE_POPULATION) / value;
            case SAMPLING_PROBABILITY -> 1 / record.real(template.rate);
            default -> value;
        };
        return rate >= 1 && rate <= MAX_RATE ? rate : 0;
    }
}
