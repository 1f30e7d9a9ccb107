package io.flowtell.internal.pipeline;

import static org.agrona.UnsafeApi.getByte;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketCounts;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.SkipReason;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.ringbuffer.HeaderBytes;
import io.flowtell.internal.ringbuffer.HeaderBytes.Layer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.agrona.BufferUtil;

/**
 * Writes a CSV row of header bits for every IP packet, in the packets' order, as {@code nprint -4 -6 -t -u -i} does. The bits
 * are those that models read. It allocates nothing for a packet, and belongs to one thread.
 */
public final class NprintExport {
    private static final Layer[] LAYERS = Layer.values();
    private static final String ABSENT_BIT = ",-1";
    private static final int ABSENT_BYTE_CHARACTERS = Byte.SIZE * ABSENT_BIT.length();
    private static final int MAX_ADDRESS_CHARACTERS = 45;
    private static final TextBuffer.Literal ROW_END = new TextBuffer.Literal("\n");

    private final PacketDecoder decoder;
    private final PacketCounts counts = new PacketCounts();
    private final ByteBuffer headerMemory = ByteBuffer.allocateDirect(HeaderBytes.BYTES);
    private final int[] layerBytes = new int[LAYERS.length];
    private final byte[] absent;
    private final String header;
    private final SharedChannel output;
    private final TextBuffer text;

    /** The channel must be blocking, and stays the caller's to close. */
    public NprintExport(DecodeRules rules, WritableByteChannel channel) {
        decoder = new PacketDecoder(rules);
        StringBuilder columns = new StringBuilder("src_ip");
        int bits = 0;
        for (Field field : Field.values()) {
            if (field.scope() == Field.Scope.HEADER) {
                for (int bit = 0; bit < field.width(); bit++) {
                    columns.append(',').append(field.id()).append('_').append(bit);
                }
                bits += field.width();
                layerBytes[field.layer().ordinal()] = (field.firstBit() + field.width()) / Byte.SIZE;
            }
        }
        header = columns.append('\n').toString();
        absent = ABSENT_BIT.repeat(bits).getBytes(StandardCharsets.US_ASCII);
        output = new SharedChannel(channel);
        text = new TextBuffer(MAX_ADDRESS_CHARACTERS + absent.length + 1, output::writeUnchecked);
    }

    /** Writes the header and then the source's packets, also those that came before an error of the source. */
    public void write(PacketSource source) throws IOException {
        output.write(header);
        Rows rows = new Rows();
        try {
            try {
                while (source.poll(rows) != PacketSource.END) {}
            } finally {
                text.flush();
            }
        } catch (UncheckedIOException e) {
            throw SharedChannel.causeOf(e);
        }
    }

    /** It has no flows to count. */
    public Statistics statistics() {
        return Statistics.of(counts, Map.of(), Map.of(), 0);
    }

    private void putRow(Packet packet, Frame frame) {
        if (packet.isIpv6()) {
            text.putIpv6(packet.sourceHigh(), packet.sourceLow());
        } else {
            text.putIpv4((int) packet.sourceLow());
        }
        long headers = BufferUtil.address(headerMemory);
        HeaderBytes.write(headers, packet, frame.buffer());
        int absentBytes = 0;
        for (Layer layer : LAYERS) {
            int length = HeaderBytes.length(headers, layer);
            if (length > 0) {
                text.putBytes(absent, absentBytes * ABSENT_BYTE_CHARACTERS);
                absentBytes = 0;
                for (int i = 0; i < length; i++) {
                    text.putBits(getByte(HeaderBytes.start(headers, layer) + i));
                }
            }
            absentBytes += layerBytes[layer.ordinal()] - length;
        }
        text.putBytes(absent, absentBytes * ABSENT_BYTE_CHARACTERS);
        text.put(ROW_END).endRow();
    }

    private final class Rows implements PacketHandler {
        @Override
        public void onFrame(Frame frame) {
            counts.addRead(1);
            SkipReason reason = decoder.decode(frame);
            if (reason == null) {
                putRow(decoder.packet(), frame);
            } else {
                counts.addSkipped(reason, 1);
            }
        }

        @Override
        public void onPause() {
            text.flush();
        }

        @Override
        public void onDropped(DropReason reason, long packets) {
            counts.addDropped(reason, packets);
        }
    }
}
