package io.flowtell.benchmarks;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads captures into memory. */
final class RecordedCaptures {
    private RecordedCaptures() {}

    /** For each capture that has any, the packets that belong to a flow. Other files in a folder are passed over. */
    static List<List<RecordedPacket>> read(Path fileOrFolder) throws IOException {
        List<List<RecordedPacket>> captures = new ArrayList<>();
        PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
        try (CaptureFiles files = new CaptureFiles(_ -> {})) {
            for (CaptureInput input : CaptureInput.expand(List.of(fileOrFolder))) {
                List<RecordedPacket> packets = new ArrayList<>();
                PacketHandler recorder = frame -> {
                    if (decoder.decode(frame) == null) {
                        packets.add(new RecordedPacket(frame, decoder.packet()));
                    }
                };
                files.open(List.of(input));
                readToEndOrDamage(files, recorder);
                if (!packets.isEmpty()) {
                    captures.add(packets);
                }
            }
        }
        if (captures.isEmpty()) {
            throw new CaptureException("found no IP packets in " + fileOrFolder + "; name pcap or pcapng files");
        }
        return captures;
    }

    private static void readToEndOrDamage(PacketSource source, PacketHandler handler) throws IOException {
        try {
            while (source.poll(handler) != PacketSource.END) {}
        } catch (CaptureException e) {
            System.err.println(e.getMessage());
        }
    }
}
