package io.flowtell.internal.labels;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Labels flows by the server names that their packets show, or that DNS gave for their servers. See docs/names.md. */
public final class NameLabeller implements Labeller {
    /** How long after a flow's start packets still count towards whether its name is a cover. */
    private static final long HINDSIGHT_NS = 60 * NameLimits.SECOND_NS;

    /** A capture that begins within so long after the end of the one before is its next part. */
    private static final long LONGEST_ROTATION_GAP_NS = 5 * 60 * NameLimits.SECOND_NS;

    /** Packets from several queues are not quite in order. */
    private static final long LONGEST_ROTATION_OVERLAP_NS = NameLimits.SECOND_NS;

    /** A normal name, and what showed it. */
    record Name(String text, Evidence evidence) {}

    private record Meaning(@Nullable String ruled, String registrableDomain) {}

    private final NameRules rules;
    private final NameLosses losses = new NameLosses();
    private final BoundedMap<String, Meaning> meanings = new BoundedMap<>(NameLimits.CACHE_ENTRIES);
    private NameTap capture = new NameTap(losses);
    private boolean awaitsFirstPacket;
    private long lastPacketNs;

    public NameLabeller(NameRules rules) {
        this.rules = rules;
    }

    @Override
    public PacketTap tap() {
        return new PacketTap() {
            @Override
            public void onPacket(Frame frame, Packet packet) {
                if (awaitsFirstPacket && !continuesLastCapture(frame.timestampNs())) {
                    capture = new NameTap(losses);
                }
                awaitsFirstPacket = false;
                lastPacketNs = frame.timestampNs();
                capture.onPacket(frame, packet);
            }

            @Override
            public void onRestart() {
                capture.onRestart();
            }
        };
    }

    @Override
    public void beginCapture(CaptureInput input) {
        capture.onRestart();
        awaitsFirstPacket = true;
    }

    @Override
    public @Nullable Label labelOf(Flow flow) {
        Label label = ruledOrNamed(flow);
        // As a class, it could not be told from the verdict on unfamiliar flows.
        return label == null || label.name().equalsIgnoreCase(Model.UNKNOWN) ? null : label;
    }

    private @Nullable Label ruledOrNamed(Flow flow) {
        Name name = nameOf(flow);
        String ruled = name == null ? null : meaning(name.text).ruled;
        if (name != null && ruled != null) {
            return new Label(ruled, name.evidence);
        }
        String ranged = rules.labelOf(Address.of(flow, flow.server()));
        if (ranged != null) {
            return new Label(ranged, Evidence.ADDRESS);
        }
        return name == null ? null : new Label(rules.spelling(meaning(name.text).registrableDomain), name.evidence);
    }

    @Override
    public List<String> warnings() {
        return losses.warnings();
    }

    /** The most trusted that is no cover. */
    @Nullable
    Name nameOf(Flow flow) {
        for (Sighting sighting : sightingsOf(flow)) {
            if (!isCover(sighting, flow)) {
                return new Name(sighting.name, sighting.evidence);
            }
        }
        List<String> resolved = capture.findings.dns.namesOfServer(flow);
        return resolved.isEmpty() ? null : new Name(resolved.getFirst(), Evidence.DNS);
    }

    /** Covers too. */
    Collection<Sighting> sightingsOf(Flow flow) {
        return capture.findings.sightings.of(flow);
    }

    private boolean continuesLastCapture(long firstPacketNs) {
        long gapNs = firstPacketNs - lastPacketNs;
        return -LONGEST_ROTATION_OVERLAP_NS <= gapNs && gapNs <= LONGEST_ROTATION_GAP_NS;
    }

    private boolean isCover(Sighting sighting, Flow flow) {
        if (!sighting.hasEch && !sighting.unfinished) {
            return false;
        }
        // A flow whose ports are reused ends then, and the tap may have seen nothing later.
        long beforeNs = Math.min(flow.firstTimestampNs() + HINDSIGHT_NS, sighting.supersededNs);
        Covers covers = capture.findings.covers;
        if (rules.isCover(sighting.name) || covers.wasPublished(sighting.name, beforeNs)) {
            return true;
        }
        return sighting.hasEch && (covers.keptConfigId(sighting.name, beforeNs) || dnsDisagrees(sighting.name, flow));
    }

    private boolean dnsDisagrees(String name, Flow flow) {
        String domain = meaning(name).registrableDomain;
        List<String> resolved = capture.findings.dns.namesOfServer(flow);
        return !resolved.isEmpty()
                && resolved.stream()
                        .noneMatch(other -> meaning(other).registrableDomain.equals(domain));
    }

    private Meaning meaning(String name) {
        Meaning meaning = meanings.get(name);
        if (meaning == null) {
            meaning = new Meaning(rules.labelOf(name), HostNames.registrableDomain(name));
            meanings.put(name, meaning);
        }
        return meaning;
    }
}
