package io.flowtell.internal.state;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads a state file's entries straight from its slots. Chronicle's own readers take locks that live in the file, so one
 * that is killed stops the writer, and a killed writer stops them. This one only reads: entries never move, and their
 * checksums show a write in progress.
 */
final class StateReader implements AutoCloseable {
    interface Visitor {
        /** The entry is valid only during the call. */
        void visit(Entry entry) throws IOException;
    }

    /** A writer may lose its core in the middle of an entry. */
    private static final long REREAD_PAUSE_NS = 2_000_000;

    private static final int REREADS_PER_ENTRY = 10;

    /** Bounds the time that a badly damaged file takes. */
    private static final int REREADS_PER_FILE = 500;

    private final Path file;
    private final FileChannel channel;
    private final Trailer trailer;
    private final Entry entry = new Entry();
    private int rereads;

    /** @throws IOException if it is not a state file that this release can read */
    StateReader(Path file) throws IOException {
        this.file = file;
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile() || attributes.size() < Trailer.BYTES) {
            throw Trailer.notAStateFile(file);
        }
        channel = FileChannel.open(file);
        try {
            long size = channel.size();
            trailer = Trailer.decode(read(ByteBuffer.allocate(Trailer.BYTES), size - Trailer.BYTES), file, size);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    /** Leaves out damaged entries. */
    void forEach(Visitor visitor) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocateDirect((int) trailer.slotOffset(trailer.slots()));
        for (int segment = 0; segment < trailer.segments(); segment++) {
            visitSegment(read(bytes, trailer.bitmap(segment)), trailer.bitmap(segment), visitor);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private void visitSegment(ByteBuffer bytes, long position, Visitor visitor) throws IOException {
        for (int slot = 0; slot < trailer.slots(); slot++) {
            if ((bytes.get(slot / Byte.SIZE) >> (slot % Byte.SIZE) & 1) != 0) {
                bytes.get((int) trailer.slotOffset(slot), entry.bytes);
                if (entry.isIntact() || settles(position + trailer.slotOffset(slot))) {
                    visitor.visit(entry);
                }
            }
        }
    }

    private boolean settles(long position) throws IOException {
        for (int i = 0; i < REREADS_PER_ENTRY && rereads < REREADS_PER_FILE; i++, rereads++) {
            LockSupport.parkNanos(REREAD_PAUSE_NS);
            read(ByteBuffer.wrap(entry.bytes), position);
            if (entry.isIntact()) {
                return true;
            }
        }
        return false;
    }

    private ByteBuffer read(ByteBuffer bytes, long position) throws IOException {
        bytes.clear();
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, position + bytes.position()) < 0) {
                throw new EOFException(file + " was cut short while it was read; remove it or name another file");
            }
        }
        return bytes.flip();
    }
}
