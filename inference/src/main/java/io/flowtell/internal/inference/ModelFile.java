package io.flowtell.internal.inference;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A model in an {@link Envelope}. {@link ModelCodec} reads the body. */
public final class ModelFile {
    public static final int VERSION = 1;

    private static final Envelope ENVELOPE = new Envelope("FLOWTELL", VERSION, "copy it again or retrain it");

    private ModelFile() {}

    /** The model that ships with Flowtell. It names protocols, not applications. */
    public static Model starter() throws IOException {
        try (InputStream in = ModelFile.class.getResourceAsStream("starter.model")) {
            return read(Objects.requireNonNull(in, "the build lacks starter.model"), "the starter model");
        }
    }

    /** Throws {@link ModelException} if the file is no model, damaged, or of a newer format. */
    public static Model read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new ModelException(file + " is a folder; name a model file that flowtell train wrote");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        }
    }

    /** As {@link #read}, or the {@link #starter} if the user named no file. */
    public static Model readOrStarter(@Nullable Path file) throws IOException {
        return file == null ? starter() : read(file);
    }

    /** The same for models whose files are the same, and all but surely different for others. */
    public static int fingerprint(Model model) throws IOException {
        return Envelope.checksum(ENVELOPE.magic().getBytes(StandardCharsets.US_ASCII), ModelCodec.encode(model));
    }

    /** Replaces the file in one step, so that a reader or a crash never meets half a model. */
    public static void write(Model model, Path file) throws IOException {
        ENVELOPE.write(ModelCodec.encode(model), file);
    }

    /** Writes a model inside another file. */
    public static void embed(Model model, DataOutputStream out) throws IOException {
        byte[] body = ModelCodec.encode(model);
        out.writeInt(body.length);
        out.write(body);
    }

    /** Reads what {@link #embed} wrote, and throws as an {@link Envelope.Decoder} does. */
    public static Model embedded(ByteBuffer in) {
        byte[] body = new byte[Wire.readCount(in)];
        in.get(body);
        return ModelCodec.decode(ByteBuffer.wrap(body));
    }

    private static Model read(InputStream in, String name) throws IOException {
        byte[] header = in.readNBytes(Envelope.HEADER_BYTES);
        if (!ENVELOPE.begins(header)) {
            boolean lightGbm = new String(header, StandardCharsets.UTF_8).matches("(?s)\\uFEFF?tree\\R.*");
            throw new ModelException(name
                    + (lightGbm
                            ? " is a LightGBM model; convert it with flowtell import"
                            : " is not a Flowtell model; make one with flowtell train"));
        }
        return ENVELOPE.read(header, in, name, ModelCodec::decode);
    }
}
