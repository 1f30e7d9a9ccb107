package io.flowtell.internal.training;

import io.flowtell.internal.inference.Provenance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Works out a model's {@link Provenance}. */
final class Provenances {
    /** Enough to notice that a hundredth of the training flows are among the test flows. */
    private static final int DIGESTS = 512;

    private static final int SERVICES = 256;

    private Provenances() {}

    /** @param data without padded copies */
    static Provenance of(Dataset data) {
        long[] digests = data.examples().stream()
                .mapToLong(example -> example.facts().digest())
                .sorted()
                .toArray();
        List<Long> sample =
                Arrays.stream(digests).distinct().limit(DIGESTS).boxed().toList();
        if (!data.examples().stream().allMatch(example -> example.facts().hasEndpoints())) {
            return new Provenance(List.of(), sample, Map.of(), List.of());
        }
        Map<Integer, Integer> labels = new HashMap<>(Map.of(Provenance.ANY_SERVICE, commonestLabel(data.examples())));
        List<Integer> helloServices = new ArrayList<>();
        for (List<Example> flows : commonServices(data)) {
            int service = flows.getFirst().facts().service();
            labels.put(service, commonestLabel(flows));
            if (2 * flows.stream().filter(flow -> flow.facts().showsHello()).count() > flows.size()) {
                helloServices.add(service);
            }
        }
        return new Provenance(Shortcuts.inTraining(data), sample, labels, helloServices);
    }

    private static List<List<Example>> commonServices(Dataset data) {
        return data.examples().stream()
                .collect(Collectors.groupingBy(example -> example.facts().service(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(flows -> Map.entry(
                        flows, flows.stream().mapToLong(Example::weight).sum()))
                .sorted(Map.Entry.<List<Example>, Long>comparingByValue().reversed())
                .limit(SERVICES)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static int commonestLabel(List<Example> examples) {
        Map<Integer, Long> flows = examples.stream()
                .collect(Collectors.groupingBy(Example::label, TreeMap::new, Collectors.summingLong(Example::weight)));
        return Collections.max(flows.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
}
