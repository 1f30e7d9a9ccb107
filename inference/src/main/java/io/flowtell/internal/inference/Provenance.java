package io.flowtell.internal.inference;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an evaluation must know of the training data, to say whether its score can be trusted. It holds no address.
 *
 * @param shortcuts the ways in which the data let a model score well without learning the applications, a sentence each
 * @param flowDigests of a sample of the training flows, by which the same flows are known again
 * @param labelOfService each common service's commonest label, and under {@link #ANY_SERVICE} that of the rest
 * @param helloServices the common services on which most flows were labelled by a TLS ClientHello
 */
public record Provenance(
        List<String> shortcuts,
        List<Long> flowDigests,
        Map<Integer, Integer> labelOfService,
        List<Integer> helloServices) {
    public static final Provenance NONE = new Provenance(List.of(), List.of(), Map.of(), List.of());

    public static final int ANY_SERVICE = -1;

    public Provenance {
        shortcuts = List.copyOf(shortcuts);
        flowDigests = List.copyOf(flowDigests);
        helloServices = List.copyOf(helloServices);
        labelOfService = Collections.unmodifiableMap(new TreeMap<>(labelOfService));
    }

    /** A key of {@link #labelOfService}. */
    public static int service(int protocol, int serverPort) {
        return protocol << Character.SIZE | serverPort;
    }
}
