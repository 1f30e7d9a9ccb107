package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.Wire.readCount;
import static io.flowtell.internal.inference.Wire.readFeature;
import static io.flowtell.internal.inference.Wire.readFloats;
import static io.flowtell.internal.inference.Wire.readText;
import static io.flowtell.internal.inference.Wire.writeFeature;
import static io.flowtell.internal.inference.Wire.writeFloats;
import static io.flowtell.internal.inference.Wire.writeText;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of a classifier that are points along axes. Each reader mirrors the writer above it. */
final class SpaceCodec {
    private SpaceCodec() {}

    static void writeFamiliarity(DataOutputStream out, @Nullable Familiarity familiarity) throws IOException {
        out.writeBoolean(familiarity != null);
        if (familiarity == null) {
            return;
        }
        writeAxes(out, familiarity.axes());
        out.writeInt(familiarity.byClass().size());
        for (int i = 0; i < familiarity.byClass().size(); i++) {
            writeFloats(out, familiarity.byClass().get(i).points());
            writeFloats(out, familiarity.byClass().get(i).spreads());
            out.writeFloat(familiarity.limits().get(i));
        }
    }

    static @Nullable Familiarity readFamiliarity(ByteBuffer in) {
        if (in.get() == 0) {
            return null;
        }
        List<Axis> axes = readAxes(in);
        List<Prototypes> byClass = new ArrayList<>();
        List<Float> limits = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            byClass.add(new Prototypes(axes.size(), readFloats(in), readFloats(in)));
            limits.add(in.getFloat());
        }
        return new Familiarity(axes, byClass, limits);
    }

    static void writeClusters(DataOutputStream out, @Nullable Clusters clusters) throws IOException {
        out.writeInt(clusters == null ? 0 : clusters.kind().ordinal() + 1);
        if (clusters == null) {
            return;
        }
        writeAxes(out, clusters.axes());
        out.writeInt(clusters.byLabel().size());
        for (List<Clusters.Cluster> ofLabel : clusters.byLabel()) {
            out.writeInt(ofLabel.size());
            for (Clusters.Cluster cluster : ofLabel) {
                writeText(out, cluster.name());
                out.writeLong(cluster.flows());
                for (float position : cluster.centre()) {
                    out.writeFloat(position);
                }
            }
        }
        out.writeFloat(clusters.limit());
    }

    static @Nullable Clusters readClusters(ByteBuffer in) {
        int kind = in.getInt();
        if (kind == 0) {
            return null;
        }
        if (kind < 0 || kind > Clusters.Kind.values().length) {
            throw new IllegalArgumentException("the clusters are of an unknown kind");
        }
        List<Axis> axes = readAxes(in);
        List<List<Clusters.Cluster>> byLabel = new ArrayList<>();
        for (int labels = readCount(in); labels > 0; labels--) {
            List<Clusters.Cluster> ofLabel = new ArrayList<>();
            for (int left = readCount(in); left > 0; left--) {
                ofLabel.add(readCluster(in, axes.size()));
            }
            byLabel.add(ofLabel);
        }
        return new Clusters(Clusters.Kind.values()[kind - 1], axes, byLabel, in.getFloat());
    }

    private static Clusters.Cluster readCluster(ByteBuffer in, int axes) {
        String name = readText(in);
        long flows = in.getLong();
        List<Float> centre = new ArrayList<>();
        while (centre.size() < axes) {
            centre.add(in.getFloat());
        }
        return new Clusters.Cluster(name, flows, centre);
    }

    private static void writeAxes(DataOutputStream out, List<Axis> axes) throws IOException {
        out.writeInt(axes.size());
        for (Axis axis : axes) {
            writeFeature(out, axis.feature());
            out.writeFloat(axis.scale());
            out.writeBoolean(axis.logarithmic());
        }
    }

    private static List<Axis> readAxes(ByteBuffer in) {
        List<Axis> axes = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            axes.add(new Axis(readFeature(in), in.getFloat(), in.get() != 0));
        }
        return axes;
    }
}
