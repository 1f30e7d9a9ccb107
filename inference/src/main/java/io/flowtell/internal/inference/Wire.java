package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The texts, counts and other small parts of a model file or a checkpoint. */
public final class Wire {
    /** In place of a field's id, before how many flows back a statistic is. */
    private static final String EARLIER = "earlier";

    private Wire() {}

    public static void writeTexts(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeText(out, text);
        }
    }

    public static List<String> readTexts(ByteBuffer in) {
        List<String> texts = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            texts.add(readText(in));
        }
        return texts;
    }

    public static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(utf8.length);
        out.write(utf8);
    }

    public static String readText(ByteBuffer in) {
        byte[] utf8 = new byte[readCount(in)];
        in.get(utf8);
        return new String(utf8, StandardCharsets.UTF_8);
    }

    public static void writeFloats(DataOutputStream out, float[] values) throws IOException {
        out.writeInt(values.length);
        for (float value : values) {
            out.writeFloat(value);
        }
    }

    public static float[] readFloats(ByteBuffer in) {
        float[] values = new float[readCount(in)];
        in.asFloatBuffer().get(values);
        in.position(in.position() + values.length * Float.BYTES);
        return values;
    }

    public static void writeFeature(DataOutputStream out, Feature feature) throws IOException {
        if (feature.field() == Field.STATISTIC && feature.packet() > 0) {
            writeText(out, EARLIER);
            out.writeInt(feature.packet());
            writeText(out, feature.statistic());
            return;
        }
        writeText(out, feature.field().id());
        if (feature.field() == Field.STATISTIC) {
            writeText(out, feature.statistic());
        } else {
            out.writeInt(feature.packet());
            out.writeInt(feature.bit());
        }
    }

    public static Feature readFeature(ByteBuffer in) {
        String id = readText(in);
        if (id.equals(EARLIER)) {
            return new Feature(Field.STATISTIC, in.getInt(), 0, readText(in));
        }
        Field field = Field.named(id);
        return field == Field.STATISTIC
                ? Feature.ofStatistic(readText(in))
                : new Feature(field, in.getInt(), in.getInt());
    }

    /** Every counted thing takes at least a byte, so no count can size more than the file holds. */
    public static int readCount(ByteBuffer in) {
        int count = in.getInt();
        if (count < 0 || count > in.remaining()) {
            throw new IllegalArgumentException("a count exceeds the file");
        }
        return count;
    }
}
