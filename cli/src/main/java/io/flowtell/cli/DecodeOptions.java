package io.flowtell.cli;

import io.flowtell.internal.capture.DecodeRules;
import picocli.CommandLine.Option;

/** The options of every command that gathers packets into flows. */
final class DecodeOptions {

    @Option(names = "--keep-tunnels", description = "Take a tunnel as it is, and not the packets inside it.")
    private boolean keepTunnels;

    @Option(
            names = "--separate-segments",
            description = "Keep flows apart that differ only in their VLAN or tunnel ids.")
    private boolean separateSegments;

    DecodeRules rules() {
        return new DecodeRules(keepTunnels, separateSegments);
    }
}
