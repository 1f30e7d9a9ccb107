package io.flowtell.internal.capture;

/**
 * How encapsulation bears on which flow a packet belongs to.
 *
 * @param keepTunnels whether a tunnel is itself the flow, and what it carries is not looked at
 * @param separateSegments whether equal 5-tuples under different VLAN or tunnel ids are different flows
 */
public record DecodeRules(boolean keepTunnels, boolean separateSegments) {
    /** Mirror ports often tag one direction only, so ids must not split flows unless the user says so. */
    public static final DecodeRules DEFAULT = new DecodeRules(false, false);

    /** Whatever either asks for. */
    public DecodeRules or(DecodeRules other) {
        return new DecodeRules(keepTunnels || other.keepTunnels, separateSegments || other.separateSegments);
    }
}
