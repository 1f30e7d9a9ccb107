package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.Wire.readCount;
import static io.flowtell.internal.inference.Wire.readText;
import static io.flowtell.internal.inference.Wire.readTexts;
import static io.flowtell.internal.inference.Wire.writeText;
import static io.flowtell.internal.inference.Wire.writeTexts;

import io.flowtell.internal.encoder.Field;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last part of a model file's body. Each reader mirrors the writer above it. */
final class ValidationCodec {
    private ValidationCodec() {}

    static void write(DataOutputStream out, Validation validation) throws IOException {
        writeText(out, validation.method());
        out.writeInt(validation.ranking().size());
        for (Validation.Importance importance : validation.ranking()) {
            writeText(out, importance.field().id());
            writeText(out, importance.name());
            out.writeDouble(importance.f1Drop());
            out.writeDouble(importance.usage());
        }
        out.writeInt(validation.candidates().size());
        for (Validation.Candidate candidate : validation.candidates()) {
            writeCandidate(out, candidate);
        }
        out.writeInt(validation.classes().size());
        for (Validation.ClassScore score : validation.classes()) {
            out.writeLong(score.flows());
            out.writeInt(score.captures());
            out.writeDouble(score.f1());
        }
        writeTexts(out, validation.notes());
        writeProvenance(out, validation.provenance());
    }

    static Validation read(ByteBuffer in) {
        String method = readText(in);
        List<Validation.Importance> ranking = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            ranking.add(
                    new Validation.Importance(Field.named(readText(in)), readText(in), in.getDouble(), in.getDouble()));
        }
        List<Validation.Candidate> candidates = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            candidates.add(readCandidate(in));
        }
        List<Validation.ClassScore> classes = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            classes.add(new Validation.ClassScore(in.getLong(), in.getInt(), in.getDouble()));
        }
        return new Validation(method, ranking, candidates, classes, readTexts(in), readProvenance(in));
    }

    private static void writeProvenance(DataOutputStream out, Provenance provenance) throws IOException {
        writeTexts(out, provenance.shortcuts());
        out.writeInt(provenance.flowDigests().size());
        for (long digest : provenance.flowDigests()) {
            out.writeLong(digest);
        }
        out.writeInt(provenance.labelOfService().size());
        for (Map.Entry<Integer, Integer> service : provenance.labelOfService().entrySet()) {
            out.writeInt(service.getKey());
            out.writeInt(service.getValue());
        }
        out.writeInt(provenance.helloServices().size());
        for (int service : provenance.helloServices()) {
            out.writeInt(service);
        }
    }

    private static Provenance readProvenance(ByteBuffer in) {
        List<String> shortcuts = readTexts(in);
        List<Long> digests = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            digests.add(in.getLong());
        }
        Map<Integer, Integer> services = new HashMap<>();
        for (int left = readCount(in); left > 0; left--) {
            services.put(in.getInt(), in.getInt());
        }
        List<Integer> helloServices = new ArrayList<>();
        for (int left = readCount(in); left > 0; left--) {
            helloServices.add(in.getInt());
        }
        return new Provenance(shortcuts, digests, services, helloServices);
    }

    private static void writeCandidate(DataOutputStream out, Validation.Candidate candidate) throws IOException {
        writeText(out, candidate.name());
        writeTexts(out, candidate.fields());
        out.writeInt(candidate.packets());
        out.writeInt(candidate.parts());
        out.writeDouble(candidate.accuracy());
        out.writeDouble(candidate.weightedF1());
        out.writeDouble(candidate.macroF1());
        out.writeDouble(candidate.costNs());
    }

    private static Validation.Candidate readCandidate(ByteBuffer in) {

        return new Validation.Candidate(
                readText(in),
                readTexts(in),
                in.getInt(),
                in.getInt(),
                in.getDouble(),
                in.getDouble(),
                in.getDouble(),
                in.getDouble());
    }
}
