package io.flowtell.internal.ringbuffer;

import static org.agrona.UnsafeApi.copyMemory;
import static org.agrona.UnsafeApi.getByte;
import static org.agrona.UnsafeApi.putByte;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import org.agrona.DirectBuffer;

/**
 * A copy of one packet's headers as they were on the wire, at an off-heap address.
 *
 * <pre>
 * 0 for each {@link Layer}, a byte that says how much of it is here   8 IP header (60)   68 transport header (60)
 * </pre>
 */
public final class HeaderBytes {
    public static final int BYTES = 128;

    private static final int IP_HEADER = 8;
    private static final int TRANSPORT_HEADER = 68;

    /** A protocol whose header can be held. */
    public enum Layer {
        IPV4(IP_HEADER, 0),
        IPV6(IP_HEADER, 1),
        TCP(TRANSPORT_HEADER, 2),
        UDP(TRANSPORT_HEADER, 3),
        ICMP(TRANSPORT_HEADER, 4);

        private final int start;
        private final int lengthOffset;

        Layer(int start, int lengthOffset) {
            this.start = start;
            this.lengthOffset = lengthOffset;
        }
    }

    private HeaderBytes() {}

    /** How many bytes of the layer are here; 0 if the packet does not have it. */
    public static int length(long headers, Layer layer) {
        return getByte(headers + layer.lengthOffset);
    }

    /** The address of the layer's first byte. */
    public static long start(long headers, Layer layer) {
        return headers + layer.start;
    }

    /** Makes it the headers of no packet. */
    public static void clear(long headers) {
        putLong(headers, 0);
    }

    public static void write(long headers, Packet packet, DirectBuffer frameBuffer) {
        clear(headers);
        copy(
                headers,
                packet.isIpv6() ? Layer.IPV6 : Layer.IPV4,
                frameBuffer,
                packet.ipOffset(),
                packet.ipHeaderLength());
        if (packet.transportCaptured() > 0) {
            Layer transport = switch (packet.protocol()) {
                case IpProtocol.TCP -> Layer.TCP;
                case IpProtocol.UDP -> Layer.UDP;
                default -> Layer.ICMP;
            };
            copy(headers, transport, frameBuffer, packet.transportOffset(), packet.transportCaptured());
        }
    }

    private static void copy(long headers, Layer layer, DirectBuffer source, int offset, int length) {
        source.boundsCheck(offset, length);
        putByte(headers + layer.lengthOffset, (byte) length);
        copyMemory(source.byteArray(), source.addressOffset() + offset, null, headers + layer.start, length);
    }
}
