package io.flowtell.benchmarks;

import io.flowtell.Counts;
import io.flowtell.Flowtell;
import io.flowtell.PushPipeline;
import io.flowtell.Source;
import io.flowtell.SourcePipeline;
import io.flowtell.TrafficModel;
import io.flowtell.VerdictListener;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A program that embeds Flowtell: {@code read|push MODEL CAPTURE PACKETS}. It counts labels, and fails unless its work is whole. */
public final class ApiRun {
    private ApiRun() {}

    /** As docs/api.md starts one, with none of the launcher's tuning. */
    static Program program(Object... arguments) {
        return Program.of(
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED",
                        "--add-modules=jdk.incubator.vector",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ApiRun.class.getName())
                .with(arguments);
    }

    public static void main(String[] args) throws IOException {
        Flowtell flowtell = Flowtell.using(TrafficModel.load(Path.of(args[1])));
        Map<String, long[]> flows = new HashMap<>();
        VerdictListener listener = verdict -> flows.computeIfAbsent(verdict.label(), _ -> new long[1])[0]++;
        Counts counts = args[0].equals("push")
                ? push(flowtell, Path.of(args[2]), listener)
                : read(flowtell, Path.of(args[2]), listener);
        if (counts.packets() != Long.parseLong(args[3])
                || counts.flows()
                        != flows.values().stream().mapToLong(count -> count[0]).sum()) {
            throw new IOException("the work is not whole: " + counts);
        }
    }

    private static Counts read(Flowtell flowtell, Path capture, VerdictListener listener) throws IOException {
        try (SourcePipeline pipeline = flowtell.open(Source.files(capture), listener)) {
            pipeline.run();
            return pipeline.counts();
        }
    }

    /** Flowtell's own reader stands in for the program's capture loop. */
    private static Counts push(Flowtell flowtell, Path capture, VerdictListener listener) throws IOException {
        PushPipeline pipeline = flowtell.openForPush(PushPipeline.ETHERNET, listener);
        try (pipeline;
                CaptureFiles files = new CaptureFiles(listener::onWarning)) {
            PacketHandler pushing = new PacketHandler() {
                private @Nullable ByteBuffer view;

                @Override
                public void onFrame(Frame frame) {
                    if (view == null) {
                        view = frame.buffer().byteBuffer().duplicate();
                    }
                    view.limit(frame.offset() + frame.capturedLength()).position(frame.offset());
                    pipeline.push(frame.timestampNs(), view, frame.wireLength());
                }
            };
            files.open(CaptureInput.expand(List.of(capture)));
            while (files.poll(pushing) != PacketSource.END) {
                // The handler does the work.
            }
        }
        return pipeline.counts();
    }
}
