package io.flowtell.internal.labels;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.labels.NameLosses.Loss;

/** Gathers the {@link Findings} of one capture, or of the files that it was rotated into. Most packets are turned away by their first bytes, with nothing allocated. */
final class NameTap implements PacketTap {
    /** Fewer bytes of a cut payload do not even show what it is. */
    private static final int TELLING_BYTES = 10;

    final Findings findings;

    private final NameLosses losses;
    private final TcpNames tcp;
    private final QuicNames quic;
    private final Tuple tuple = new Tuple();
    private final Payload payload = new Payload();

    NameTap(NameLosses losses) {
        this.losses = losses;
        findings = new Findings(losses);
        tcp = new TcpNames(findings, losses);
        quic = new QuicNames(findings, losses);
    }

    @Override
    public void onPacket(Frame frame, Packet packet) {
        int protocol = packet.protocol();
        if ((protocol != IpProtocol.TCP && protocol != IpProtocol.UDP) || packet.isLaterFragment()) {
            return;
        }
        payload.wrap(frame, packet);
        if (packet.isOpaque() || (payload.isCut() && payload.captured() < TELLING_BYTES)) {
            losses.count(Loss.CUT_PAYLOAD);
            return;
        }
        tuple.set(packet);
        if (protocol == IpProtocol.TCP) {
            tcp.onSegment(tuple, packet, payload, frame.timestampNs());
            return;
        }
        if (tuple.isFromDnsServer()) {
            onDnsDatagram(frame.timestampNs());
        }
        quic.onDatagram(tuple, payload, frame.timestampNs());
    }

    @Override
    public void onRestart() {
        tcp.finish();
        quic.finish();
        findings.sightings.restart();
    }

    private void onDnsDatagram(long nowNs) {
        DnsResponse response = DnsResponse.parse(payload.copy());
        if (response != null) {
            findings.add(tuple.receiver(), response, nowNs);
            if (!response.whole() && payload.isCut()) {
                losses.count(Loss.CUT_NAME);
            }
        }
    }
}
