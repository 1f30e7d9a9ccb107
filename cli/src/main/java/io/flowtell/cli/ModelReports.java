package io.flowtell.cli;

import static io.flowtell.cli.TextTable.count;
import static io.flowtell.cli.TextTable.score;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.GaussianMixtures;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Neighbours;
import io.flowtell.internal.inference.RecurrentNetwork;
import io.flowtell.internal.inference.Validation;
import io.flowtell.internal.inference.Validation.Candidate;
import io.flowtell.internal.training.MutualInformation;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The text that describes a model to people. */
final class ModelReports {
    /** How many of the candidates that are not served a summary shows. */
    private static final int RUNNERS_UP = 5;

    private ModelReports() {}

    static String model(Model model) {
        boolean ofRecords = Feature.areOfRecords(model.best().features());
        FlowRules rules = model.rules();
        return String.format(
                        Locale.ROOT,
                        """
                        Classifier     %s, on %s; the first in a pool of %d
                        Reads          %s
                        Decides        %s
                        Flows end      after %d s of silence for TCP, else %d s; a record runs for %d s
                        Partial flows  %s
                        Tunnels        %s; VLAN and tunnel ids %s flows

                        """,
                        Terminal.printable(model.best().name()),
                        features(model.best()),
                        model.classifiers().size(),
                        ofRecords
                                ? "statistics of whole records, from "
                                        + sources(model.best().inputs())
                                : "the headers of " + model.needs().headerPackets() + " packets, and "
                                        + model.needs().dataPackets() + " packets that carry data",
                        ofRecords
                                ? "when a record ends"
                                : "by packet " + rules.decisionPackets() + " or after "
                                        + rules.decisionDeadline().toSeconds() + " s at the latest",
                        rules.tcpIdle().toSeconds(),
                        rules.otherIdle().toSeconds(),
                        rules.activeTimeout().toSeconds(),
                        model.knowsPartialFlows() ? "classified" : "labelled unknown",
                        rules.decoding().keepTunnels() ? "kept as they are" : "opened",
                        rules.decoding().separateSegments() ? "separate" : "do not separate")
                + validation(model);
    }

    static String validation(Model model) {
        Validation validation = model.validation();
        String notes = validation.notes().stream()
                .map(note -> "Note: " + Terminal.printable(note) + "\n")
                .collect(Collectors.joining());
        List<String> sections = List.of(
                "Validated on " + Terminal.printable(validation.method()) + "\n",
                model.best().predictor() instanceof RecurrentNetwork
                        ? information(validation.ranking().stream()
                                .map(rank -> new MutualInformation.Rank(rank.name(), rank.f1Drop()))
                                .toList())
                        : ranking(validation.ranking()),
                table("served", served(model), model),
                runnersUp(model),
                labels(model),
                ClusterReports.clusters(model),
                notes);
        return sections.stream().filter(section -> !section.isEmpty()).collect(Collectors.joining("\n"));
    }

    static String candidates(Model model) {
        return table("tried", model.validation().candidates(), model);
    }

    static String information(List<MutualInformation.Rank> ranking) {
        TextTable table = new TextTable().row("statistic", "mutual information, bits");
        ranking.forEach(rank -> table.row(rank.statistic(), score(rank.bits())));
        return table.toString();
    }

    /** A network counts even if its sequences are of one flow. */
    static boolean readsSequences(Model model) {
        return model.readsWindows() || model.best().predictor() instanceof RecurrentNetwork;
    }

    private static String features(Classifier classifier) {
        int length = Feature.windowLength(classifier.features());
        return Feature.ofOneFlow(classifier.features()).size() + " features"
                + (length == 1 ? "" : " of each of a client's latest " + length + " flows");
    }

    private static String sources(List<Feature> statistics) {
        if (statistics.stream().anyMatch(feature -> Statistic.named(feature.statistic()) == null)) {
            return "tables only";
        }
        return PacketNeeds.of(statistics).isMetByFlowRecords()
                ? "packets, NetFlow, IPFIX or tables"
                : "packets or tables";
    }

    private static String ranking(List<Validation.Importance> ranking) {
        if (ranking.stream().anyMatch(importance -> !Double.isNaN(importance.usage()))) {
            TextTable table = new TextTable().row("attribute", "importance", "usage");
            ranking.forEach(importance -> table.row(
                    importance.name(),
                    String.format(Locale.ROOT, "%.4f", importance.f1Drop()),
                    String.format(Locale.ROOT, "%.1f%%", 100 * importance.usage())));
            return table.toString();
        }
        TextTable table = new TextTable().row("field", "bits", "importance", "per bit");
        for (Validation.Importance importance : ranking) {
            table.row(
                    importance.name(),
                    count(importance.field().width()),
                    String.format(Locale.ROOT, "%.4f", importance.f1Drop()),
                    String.format(Locale.ROOT, "%.5f", importance.perBit()));
        }
        return ranking.isEmpty() ? "" : table.toString();
    }

    /** Shapes and costs come from the classifiers themselves, so they are what this release would run. */
    private static List<Candidate> served(Model model) {
        return model.classifiers().stream()
                .map(classifier -> model.validation().candidates().stream()
                        .filter(candidate -> candidate.name().equals(classifier.name()))
                        .findFirst()
                        .map(tried -> Candidate.of(classifier, tried.accuracy(), tried.macroF1()))
                        .orElseGet(() -> Candidate.of(classifier, Double.NaN, Double.NaN)))
                .toList();
    }

    private static String runnersUp(Model model) {
        List<String> served = model.classifiers().stream().map(Classifier::name).toList();
        List<Candidate> others = model.validation().candidates().stream()
                .filter(candidate -> !served.contains(candidate.name()))
                .sorted(Comparator.comparingDouble(Candidate::weightedF1).reversed())
                .toList();
        if (others.isEmpty()) {
            return "";
        }
        return "The best of " + count(others.size()) + " more that were tried (inspect --candidates lists all):\n"
                + table("not served", others.stream().limit(RUNNERS_UP).toList(), model);
    }

    private static String table(String title, List<Candidate> candidates, Model model) {
        String parts = switch (model.best().predictor()) {
            case GaussianMixtures _ -> "components";
            case Neighbours _ -> "rows";
            case RecurrentNetwork _ -> "units";
            default -> "trees";
        };
        TextTable table =
                new TextTable().row(title, "packets", parts, "ns/flow", "accuracy", "weighted F1", "macro F1");
        for (Candidate candidate : candidates) {
            table.row(
                    candidate.name(),
                    candidate.packets() == 0 ? "all" : count(candidate.packets()),
                    count(candidate.parts()),
                    count(Math.round(candidate.costNs())),
                    score(candidate.accuracy()),
                    score(candidate.weightedF1()),
                    score(candidate.macroF1()));
        }
        // Lists of fields differ too much in length to be aligned to the right.
        Iterator<String> lines = table.toString().lines().iterator();
        StringBuilder text = new StringBuilder(lines.next() + "  fields\n");
        for (Candidate candidate : candidates) {
            String fields = Terminal.printable(String.join(",", candidate.fields()));
            text.append(lines.next()).append("  ").append(fields).append('\n');
        }
        return text.toString();
    }

    private static String labels(Model model) {
        TextTable table = new TextTable().row("label", "flows", "captures", "F1");
        for (int label = 0; label < model.labels().size(); label++) {
            Validation.ClassScore score = model.validation().classes().get(label);
            boolean known = score.flows() > 0;
            table.row(
                    model.labels().get(label),
                    known ? count(score.flows()) : "-",
                    known ? count(score.captures()) : "-",
                    score(score.f1()));
        }
        return table.toString();
    }
}
