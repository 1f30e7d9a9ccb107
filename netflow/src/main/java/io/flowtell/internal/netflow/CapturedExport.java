package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.SkipReason;
import java.io.IOException;
import java.nio.ByteOrder;
import org.agrona.DirectBuffer;
import org.jspecify.annotations.Nullable;

/** The flow records in captured export traffic, on any UDP port. It serves the handler that polls it first. */
public final class CapturedExport implements PacketSource {
    private static final int UDP_HEADER_BYTES = 8;

    private final PacketSource frames;
    private @Nullable Unpacker unpacker;

    /** Closing this closes the frames. */
    public CapturedExport(PacketSource frames) {
        this.frames = frames;
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        if (unpacker == null) {
            unpacker = new Unpacker(handler);
        }
        int count = END;
        try {
            count = frames.poll(unpacker);
            return count;
        } finally {
            if (count == END) {
                unpacker.finish();
            }
        }
    }

    @Override
    public void close() throws IOException {
        frames.close();
    }

    private static final class Unpacker implements PacketHandler {
        private final PacketDecoder packets = new PacketDecoder(DecodeRules.DEFAULT);
        private final Sender sender = new Sender();
        private final PacketHandler handler;
        private final ExportDecoder decoder;
        private final Reassembly fragments;

        Unpacker(PacketHandler handler) {
            this.handler = handler;
            decoder = new ExportDecoder(handler);
            fragments = new Reassembly(handler);
        }

        @Override
        public void onFrame(Frame frame) {
            SkipReason skip = packets.decode(frame);
            Packet packet = packets.packet();
            if (skip != null || packet.protocol() != IpProtocol.UDP) {
                handler.onExport(
                        skip == SkipReason.CUT_HEADERS ? ExportCounter.CUT_DATAGRAMS : ExportCounter.NOT_EXPORT, 1);
                return;
            }
            int payload = packet.transportOffset() + UDP_HEADER_BYTES;
            int captured = frame.offset() + frame.capturedLength();
            if (packet.ipOffset() + packet.ipLength() > captured) {
                if (!packet.isLaterFragment()) {
                    boolean export = captured - payload < Character.BYTES
                            || ExportDecoder.startsAsExport(frame.buffer(), payload, captured - payload);
                    handler.onExport(export ? ExportCounter.CUT_DATAGRAMS : ExportCounter.NOT_EXPORT, 1);
                }
            } else if (packet.hasMoreFragments() || packet.isLaterFragment()) {
                Reassembly.Datagram whole = fragments.add(frame.buffer(), packet, frame.timestampNs());
                if (whole != null) {
                    decode(frame, whole.bytes, 0, whole.length - UDP_HEADER_BYTES);
                }
            } else {
                decode(frame, frame.buffer(), packet.transportOffset(), packet.payloadLength());
            }
        }

        @Override
        public void onRestart() {
            finish();
            handler.onRestart();
        }

        @Override
        public void onPause() {
            handler.onPause();
        }

        @Override
        public void onDropped(DropReason reason, long count) {
            handler.onDropped(reason, count);
        }

        void finish() {
            fragments.finish();
            decoder.finish();
        }

        private void decode(Frame frame, DirectBuffer bytes, int udp, int payloadLength) {
            Packet packet = packets.packet();
            sender.set(packet.sourceHigh(), packet.sourceLow(), bytes.getChar(udp, ByteOrder.BIG_ENDIAN));
            decoder.decode(sender, bytes, udp + UDP_HEADER_BYTES, payloadLength, frame.timestampNs());
        }
    }
}
