package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Axis;
import io.flowtell.internal.inference.Envelope;
import io.flowtell.internal.inference.Familiarity;
import io.flowtell.internal.inference.Prototypes;
import io.flowtell.internal.inference.Wire;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.agrona.collections.IntArrayList;
import org.jspecify.annotations.Nullable;

/** The latest flows of each label of a stream, by which a snapshot of its learner tells unknown flows. It belongs to one thread. */
public final class RecentFlows {
    private static final int FLOWS_PER_LABEL = 256;

    /** This part of a label's flows, the latest, shows how strange a known flow may be. */
    private static final int HELD_OUT_DIVISOR = 3;

    private final List<Axis> axes;
    private final int[] columns;
    private final List<Deque<float[]>> byLabel = new ArrayList<>();

    /** For rows of these features. */
    public RecentFlows(List<Feature> features) {
        axes = FamiliarityLearner.axesOfSizes(features);
        columns =
                axes.stream().mapToInt(axis -> features.indexOf(axis.feature())).toArray();
    }

    public void add(int label, float[] row) {
        Deque<float[]> flows = flowsOf(label);
        float[] position = flows.size() < FLOWS_PER_LABEL ? new float[columns.length] : flows.removeFirst();
        for (int axis = 0; axis < columns.length; axis++) {
            position[axis] = axes.get(axis).position(row[columns[axis]]);
        }
        flows.addLast(position);
    }

    public void forget(int label) {
        flowsOf(label).clear();
    }

    /**
     * Null if the features have no packet sizes, or the rate is 0.
     *
     * @param rate the share of new flows like these that may be turned away
     */
    public @Nullable Familiarity fit(int labels, double rate) {
        if (axes.isEmpty() || rate == 0) {
            return null;
        }
        List<Prototypes> byClass = new ArrayList<>();
        IntArrayList labelOfHeldOut = new IntArrayList();
        float[] strangeness = new float[labels * FLOWS_PER_LABEL];
        for (int label = 0; label < labels; label++) {
            List<float[]> flows = List.copyOf(flowsOf(label));
            int earlier = flows.size() - flows.size() / HELD_OUT_DIVISOR;
            Prototypes ofEarlier = prototypes(flows.subList(0, earlier));
            for (float[] heldOut : flows.subList(earlier, flows.size())) {
                strangeness[labelOfHeldOut.size()] = ofEarlier.strangeness(heldOut);
                labelOfHeldOut.addInt(label);
            }
            byClass.add(prototypes(flows));
        }
        Limits limits = new Limits(_ -> 1, Arrays.copyOf(strangeness, labelOfHeldOut.size()), rate);
        return new Familiarity(axes, byClass, limits.byClass(labelOfHeldOut::getInt, labels));
    }

    public void write(DataOutputStream out, int labels) throws IOException {
        for (int label = 0; label < labels; label++) {
            out.writeInt(flowsOf(label).size());
            for (float[] position : flowsOf(label)) {
                Wire.writeFloats(out, position);
            }
        }
    }

    /** Takes up what {@link #write} wrote, and throws as an {@link Envelope.Decoder} does. */
    public void read(ByteBuffer in, int labels) {
        for (int label = 0; label < labels; label++) {
            for (int left = Wire.readCount(in); left > 0; left--) {
                float[] position = Wire.readFloats(in);
                if (position.length != columns.length || left > FLOWS_PER_LABEL) {
                    throw new IllegalArgumentException("its recent flows are out of range");
                }
                flowsOf(label).addLast(position);
            }
        }
    }

    /** A label without flows gets a point that no flow is near. */
    private Prototypes prototypes(List<float[]> flows) {
        return PrototypeLearner.fit(
                flows.isEmpty() ? List.of(new float[columns.length]) : flows, Prototypes.MAX_POINTS);
    }

    private Deque<float[]> flowsOf(int label) {
        while (byLabel.size() <= label) {
            byLabel.add(new ArrayDeque<>());
        }
        return byLabel.get(label);
    }
}
