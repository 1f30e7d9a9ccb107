package io.flowtell.cli;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.netflow.ExportListener;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.service.Deployment;
import io.flowtell.internal.service.Served;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that read routers' flow records in place of packets. */
final class FlowExportOptions {
    static final String IN_CAPTURES = "The captures hold NetFlow or IPFIX traffic: read the flows that it reports.";

    static final String NOT_FOR_TABLES = "--flow-export is for captures; leave it out for a table";

    @Option(
            names = "--listen",
            paramLabel = "udp://HOST:PORT",
            description = "Collect NetFlow v5, v9 and IPFIX here, until interrupted.")
    private @Nullable String url;

    @Option(names = "--flow-export", description = IN_CAPTURES)
    boolean inCaptures;

    boolean listens() {
        return url != null;
    }

    /** @throws IllegalArgumentException if flow records cannot feed the model */
    static void check(Model model) {
        for (Classifier classifier : model.classifiers()) {
            Feature missing = PacketNeeds.firstBeyondFlowRecords(classifier.inputs());
            if (missing != null) {
                throw new IllegalArgumentException("the model reads " + missing.name()
                        + ", which flow records do not have; train one with --method two-phase, and name it with -m");
            }
        }
    }

    /** @throws IllegalArgumentException if the address is wrong */
    Deployment deployment(Consumer<String> log) {
        InetSocketAddress address = address();
        return new Deployment() {
            private final List<String> notes = new ArrayList<>();

            @Override
            public Model adapt(Model model) {
                check(model);
                return model;
            }

            @Override
            public List<LiveSource> open(Served served, VerdictNames names) throws IOException {
                return List.of(listen(address, notes::add));
            }

            @Override
            public void onStarted() {
                notes.forEach(log);
            }
        };
    }

    /**
     * Starts to collect.
     *
     * @throws IllegalArgumentException if the address is wrong
     */
    LiveSource open(Consumer<String> log) throws IOException {
        return listen(address(), log);
    }

    private InetSocketAddress address() {
        String given = requireNonNull(url).strip();
        if (given.matches("(udp://)?:?\\d+")) {
            String port = given.replaceAll("\\D", "");
            throw new IllegalArgumentException("--listen needs a host: udp://127.0.0.1:" + port
                    + " for this machine alone, or udp://0.0.0.0:" + port + " for anyone who can reach it");
        }
        return SocketUrl.parse(given, "udp://127.0.0.1:2055");
    }

    private static LiveSource listen(InetSocketAddress address, Consumer<String> log) throws IOException {
        ExportListener listener = new ExportListener(address);
        log.accept("listening on " + SocketUrl.format("udp", listener.address()));
        if (listener.bufferBytes() < ExportListener.AMPLE_BUFFER_BYTES) {
            log.accept("the receive buffer is only " + listener.bufferBytes() / 1024
                    + "K; for bursts, run sysctl -w net.core.rmem_max=" + ExportListener.WANTED_BUFFER_BYTES);
        }
        return listener;
    }
}
