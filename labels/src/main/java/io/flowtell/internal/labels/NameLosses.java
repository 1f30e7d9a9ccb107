package io.flowtell.internal.labels;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Counts, over all captures, what may have kept flows from their names. */
final class NameLosses {
    enum Loss {
        CUT_PAYLOAD("packets whose payload the snap length cut off: %,d; capture whole packets (tcpdump -s 0)"),
        CUT_NAME("hellos, requests and DNS answers that the snap length cut short of a name: %,d;"
                + " capture whole packets (tcpdump -s 0)"),
        CUT_AFTER_NAME("hellos that the snap length cut after the name, which may hide that it is a cover: %,d;"
                + " capture whole packets (tcpdump -s 0)"),
        INCOMPLETE("hellos, requests and DNS answers that gave no name because a packet is missing: %,d"),
        INVALID_NAME("names that are no valid host names, and label nothing: %,d"),
        TOO_LONG("hellos, requests and DNS answers not read past the limit of 16 KB: %,d"),
        PENDING("unfinished hellos, requests and DNS answers dropped because too many waited at once: %,d"),
        SIGHTINGS("server names forgotten at the memory limit before their flows ended: %,d; split the capture"),
        DNS_ANSWERS("DNS answers forgotten at the memory limit while flows could need them: %,d; split the capture"),
        COVERS("records that tell cover names from real ones, forgotten at the memory limit: %,d; split the capture");

        private final String format;

        Loss(String format) {
            this.format = format;
        }
    }

    private final long[] counts = new long[Loss.values().length];

    void count(Loss loss) {
        counts[loss.ordinal()]++;
    }

    List<String> warnings() {
        return Stream.of(Loss.values())
                .filter(loss -> counts[loss.ordinal()] > 0)
                .map(loss -> String.format(Locale.ROOT, loss.format, counts[loss.ordinal()]))
                .toList();
    }
}
