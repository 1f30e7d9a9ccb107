package io.flowtell.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PcapWriter;
import java.io.Closeable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.agrona.CloseHelper;
import org.agrona.collections.Long2ObjectHashMap;

/** The captures of a folder, one for each label and link type. A file is made at its first packet. It belongs to one thread. */
final class LabelFiles implements Closeable {
    static final String EXTENSION = ".pcap";

    /** Leaves room for the rest of a name within any file system's 255 bytes. */
    private static final int MAX_STEM_LENGTH = 200;

    private final Path folder;
    private final VerdictNames names;
    private final Long2ObjectHashMap<PcapWriter> writers = new Long2ObjectHashMap<>();
    private final BitSet begunLabels = new BitSet();
    private final List<FileChannel> channels = new ArrayList<>();

    LabelFiles(Path folder, VerdictNames names) {
        this.folder = folder;
        this.names = names;
    }

    void write(int label, Frame frame) throws IOException {
        long key = (long) frame.linkType() << Integer.SIZE | label;
        PcapWriter writer = writers.get(key);
        if (writer == null) {
            writer = begin(label, frame.linkType());
            writers.put(key, writer);
        }
        writer.write(frame);
    }

    int count() {
        return channels.size();
    }

    @Override
    public void close() throws IOException {
        try {
            for (PcapWriter writer : writers.values()) {
                writer.flush();
            }
        } finally {
            CloseHelper.closeAll(channels);
        }
    }

    /** A pcap file has one link type, so a label's further ones get files of their own. */
    private PcapWriter begin(int label, int linkType) throws IOException {
        Path file = folder.resolve(stem(label) + (begunLabels.get(label) ? "@" + linkType : "") + EXTENSION);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new IOException(file + " exists already");
        }
        begunLabels.set(label);
        channels.add(PcapWriter.createPrivate(file));
        return new PcapWriter(channels.getLast(), linkType, PcapWriter.Resolution.NANOSECONDS);
    }

    /** Whatever the label, it is no path, hidden file, option or pattern, and no other label's. */
    private String stem(int label) {
        String stem = URLEncoder.encode(names.labels().get(label), UTF_8)
                .replace("*", "%2A")
                .replaceFirst("^\\.", "%2E")
                .replaceFirst("^-", "%2D");
        return stem.isEmpty() || stem.length() > MAX_STEM_LENGTH
                ? stem.substring(0, Math.min(stem.length(), MAX_STEM_LENGTH)) + "#" + label
                : stem;
    }
}
