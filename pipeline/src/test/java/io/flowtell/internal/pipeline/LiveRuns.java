package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A pool whose confidences show any wrong feature, and sources for live pipelines. */
final class LiveRuns {
    static final Model POOL = new Model(
            Runs.MODEL.labels(),
            FlowRules.DEFAULT,
            true,
            List.of(
                    classifier(
                            "deep",
                            0.9,
                            Stream.concat(Field.SIZE.features(6).stream(), Field.TCP_PSH.features(5).stream())
                                    .toList()),
                    classifier("middle", 0.8, Field.SIZE.features(3)),
                    classifier("shallow", 0.7, Field.SIZE.features(1))),
            Runs.MODEL.validation());

    static final Profile PROFILE = Profile.estimate(POOL);
    static final Scheduling SCHEDULING = new Scheduling(Goal.DEFAULT, PROFILE, new ScheduleListener() {});

    private LiveRuns() {}

    /** A source whose one poll is the script. */
    static PacketSource source(Consumer<PacketHandler> script) {
        return new PacketSource() {
            @Override
            public int poll(PacketHandler handler) {
                script.accept(handler);
                return END;
            }

            @Override
            public void close() {}
        };
    }

    /** Acts as a quiet link until the condition holds. */
    static void pauseUntil(PacketHandler handler, BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            handler.onSilence(Conversation.START_NS);
            LockSupport.parkNanos(200_000);
        }
    }

    private static Classifier classifier(String name, double f1, List<Feature> features) {
        Random random = new Random(name.length());
        List<Tree> stumps = new ArrayList<>();
        for (int feature = 0; feature < features.size(); feature++) {
            for (float threshold : new float[] {-900, -300, -0.5f, 0.5f, 300, 900}) {
                stumps.add(
                        new Tree(1, List.of(new Tree.Split(feature, threshold, MissingRule.NAN_LEFT, 1)), new float[] {
                            0, random.nextFloat(-0.3f, 0.3f)
                        }));
            }
        }
        return new Classifier(name, features, new TreeEnsemble(2, features.size(), stumps), f1);
    }
}
