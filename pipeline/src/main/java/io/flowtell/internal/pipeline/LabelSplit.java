package io.flowtell.internal.pipeline;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.inference.Model;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.agrona.LangUtil;

/**
 * Copies every packet of a replay's flows, as it was captured and in order, to the capture of its label. The capture thread calls it.
 * A thread of its own writes one chunk of packets while the next fills, and has the ledger and the files meanwhile.
 */
public final class LabelSplit implements Attachment, Closeable {
    public static final String EXTENSION = LabelFiles.EXTENSION;

    private static final int CHUNK_BYTES = 16 << 20;

    private final Path folder;
    private final PacketLedger ledger;
    private final PacketSpool spool;
    private final LabelFiles files;
    private final Consumer<String> log;
    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("flowtell-split").daemon().factory());
    private CompletableFuture<?> writing = CompletableFuture.completedFuture(null);
    private boolean open;
    private boolean failed;
    private long tapped;
    private long packets;
    private long earlyFragments;

    /**
     * It touches nothing before it is attached.
     *
     * @param log takes a line on what was written
     * @throws IOException if the folder holds a capture, which would be replaced or taken for a label's
     */
    public LabelSplit(Path folder, Model model, VerdictNames names, Consumer<String> log) throws IOException {
        this(folder, model, names, log, CHUNK_BYTES);
    }

    LabelSplit(Path folder, Model model, VerdictNames names, Consumer<String> log, int chunkBytes) throws IOException {
        requireNoCaptures(folder);
        this.folder = folder;
        this.log = log;
        ledger = new PacketLedger(model.needs().decidesAtEnd());
        spool = new PacketSpool(folder, chunkBytes);
        files = new LabelFiles(folder, names);
    }

    @Override
    public VerdictSink newSink() {
        return ledger.newSink();
    }

    @Override
    public void attach(Pipeline pipeline) throws IOException {
        Files.createDirectories(folder);
        if (!Files.isWritable(folder)) {
            throw new AccessDeniedException(folder.toString());
        }
        open = true;
        pipeline.tap((frame, packet) -> {
            if (!spool.hasRoom(frame)) {
                pipeline.catchUp();
                beginWriting();
            }
            spool.add(ledger.keyOf(packet), packet.count(), frame);
            tapped++;
        });
    }

    /** Writes the rest, and reports. The workers must be idle, or have stopped. */
    @Override
    public void close() throws IOException {
        if (!open) {
            return;
        }
        open = false;
        try (spool;
                files;
                writer) {
            if (failed) {
                return;
            }
            beginWriting();
            awaitWriting();
        } catch (UncheckedIOException e) {
            throw SharedChannel.causeOf(e);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        log.accept(String.format(Locale.ROOT, "wrote %,d packets to %,d captures in %s", packets, files.count(), folder)
                + leftOut(earlyFragments, "fragments that came before their first")
                + leftOut(tapped - packets, "packets that still waited when the run failed"));
    }

    private static String leftOut(long count, String what) {
        return count == 0 ? "" : String.format(Locale.ROOT, "; %,d %s are left out", count, what);
    }

    /** The workers must be idle. */
    private void beginWriting() {
        awaitWriting();
        ledger.update();
        spool.seal();
        writing = CompletableFuture.runAsync(this::writeDecided, writer);
    }

    private void awaitWriting() {
        try {
            writing.join();
        } catch (CompletionException e) {
            failed = true;
            LangUtil.rethrowUnchecked(requireNonNull(e.getCause()));
        }
    }

    private void writeDecided() {
        try {
            spool.drain(this::write);
        } catch (IOException e) {
            throw new UncheckedIOException(cannotWrite(e));
        }
    }

    private boolean write(long key, int count, Frame frame) throws IOException {
        int label = ledger.deal(key, count);
        if (label == PacketLedger.NOT_YET) {
            return false;
        }
        files.write(label, frame);
        packets++;
        earlyFragments += count - 1;
        return true;
    }

    private IOException cannotWrite(IOException cause) {
        return new IOException(
                "cannot write the captures in " + folder + ": " + cause.getMessage()
                        + "; they are incomplete, so make room or write elsewhere",
                cause);
    }

    private static void requireNoCaptures(Path folder) throws IOException {
        if (!Files.exists(folder)) {
            return;
        }
        if (!Files.isDirectory(folder)) {
            throw new IOException(folder + " is a file; name a folder for the captures");
        }
        try (DirectoryStream<Path> captures = Files.newDirectoryStream(folder, "*" + LabelFiles.EXTENSION)) {
            if (captures.iterator().hasNext()) {
                throw new IOException(folder + " holds captures already; move them, or name another folder");
            }
        }
    }
}
