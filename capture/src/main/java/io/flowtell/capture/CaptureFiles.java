package io.flowtell.capture;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads pcap and pcapng inputs one after the other. They form one stream while their time runs on, as rotated captures
 * do; one whose time goes back starts afresh.
 */
public final class CaptureFiles implements PacketSource {
    private static final int PACKETS_PER_POLL = 256;

    /** A capture from several queues is slightly out of order, also across a rotation. */
    private static final long ROTATION_OVERLAP_NS = 100_000_000;

    private static final PacketHandler NO_HANDLER = frame -> {};

    private final InputWindow window = new InputWindow();
    private final Frame frame = new Frame(window.buffer());
    private final Consumer<String> warnings;
    private Iterator<CaptureInput> inputs = List.<CaptureInput>of().iterator();
    private PacketHandler handler = NO_HANDLER;
    private @Nullable ReadableByteChannel channel;
    private @Nullable CaptureReader reader;
    private String inputName = "";
    private boolean atFirstPacket;
    private long firstTimestampNs;

    /** @param warnings takes one line for each input that is passed over or cut short */
    public CaptureFiles(Consumer<String> warnings) {
        this.warnings = warnings;
    }

    /**
     * Starts on these inputs, in place of any earlier ones. The first capture among them is opened at once, so that a
     * run fails before it has touched its outputs.
     *
     * @return whether there is a capture among them
     */
    public boolean open(List<CaptureInput> captures) throws IOException {
        inputs = captures.iterator();
        handler = NO_HANDLER;
        frame.set(0, 0, 0, 0, 0);
        return openNext();
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        CaptureReader current = reader;
        if (current == null) {
            return END;
        }
        this.handler = handler;
        try {
            if (atFirstPacket) {
                return pollFirstPacket(current);
            }
            for (int count = 0; count < PACKETS_PER_POLL; count++) {
                if (!current.next(frame)) {
                    openNext();
                    return count;
                }
                handler.onFrame(frame);
            }
            return PACKETS_PER_POLL;
        } catch (EOFException e) {
            handler.onDropped(DropReason.CUT_FILE);
            warnings.accept(inputName + " is cut short at byte " + (window.inputOffset() + window.remaining())
                    + "; its last packet is left out");
            openNext();
            return 0;
        }
    }

    @Override
    public void close() throws IOException {
        reader = null;
        if (channel != null) {
            channel.close();
        }
    }

    private int pollFirstPacket(CaptureReader current) throws IOException {
        long previousNs = frame.timestampNs();
        if (!current.next(frame)) {
            openNext();
            return 0;
        }
        long stepBackNs = previousNs - frame.timestampNs();
        if (stepBackNs > ROTATION_OVERLAP_NS || (stepBackNs > 0 && frame.timestampNs() <= firstTimestampNs)) {
            handler.onRestart();
        }
        firstTimestampNs = frame.timestampNs();
        atFirstPacket = false;
        handler.onFrame(frame);
        return 1;
    }

    private boolean openNext() throws IOException {
        close();
        while (inputs.hasNext()) {
            CaptureInput input = inputs.next();
            inputName = input.name();
            attach(input);
            reader = CaptureReader.forMagic(window, inputName);
            if (reader != null) {
                atFirstPacket = true;
                return true;
            }
            close();
            String problem = inputName + (window.remaining() == 0 ? " is empty" : " is not a pcap or pcapng capture");
            if (input.named()) {
                throw new CaptureException(problem + "; record one with tcpdump -w or Wireshark");
            }
            warnings.accept(problem + "; passed over");
        }
        return false;
    }

    private void attach(CaptureInput input) throws IOException {
        boolean stream = input.isStream();
        if (stream) {
            handler.onPause();
        }
        ReadableByteChannel opened = input.open();
        channel = opened;
        window.open(target -> {
            if (stream) {
                handler.onPause();
            }
            return opened.read(target);
        });
    }
}
