package io.flowtell.internal.inline;

import io.flowtell.internal.encoder.FlowRules;
import java.util.ArrayList;
import java.util.List;

/**
 * Flowtell's rules in the mangle table, as input for {@code iptables-restore --noflush}, which applies all of it or none.
 * They are the same for IPv4 and IPv6. Immutable.
 */
final class Ruleset {
    static final String CHAIN = "FLOWTELL";

    /** Holds the one rule that queues, so that flushing it lets new flows by and leaves the marked ones their actions. */
    static final String QUEUE_CHAIN = "FLOWTELL_QUEUE";

    static final String JUMP = "FORWARD -j " + CHAIN;

    /** Before the first queue's number, in a comment by which a later start finds the rules' owner. */
    static final String OWNER = "flowtell-queue-";

    static final String END_OF_QUEUEING = "*mangle\n-F " + QUEUE_CHAIN + "\nCOMMIT\n";

    private static final int MAX_COMMENT_CHARS = 64;

    private final List<String> rules = new ArrayList<>();

    Ruleset(InlineSettings settings, MarkPlan plan) {
        QueueRange queues = settings.queues();
        MarkMask mask = settings.mask();
        rules.add(QUEUE_CHAIN + " -m connbytes --connbytes 0:" + FlowRules.MAX_PACKETS
                + " --connbytes-mode packets --connbytes-dir both -j NFQUEUE --queue-"
                + (queues.first() == queues.last() ? "num " : "balance ") + queues + " --queue-bypass");
        add(0, mask, OWNER + queues.first(), "-g " + QUEUE_CHAIN);
        if (!settings.observe()) {
            add(mask.seen(), mask, "no-action", "-j RETURN");
            for (Treatment treatment : plan.treatments()) {
                for (Rule rule : treatment.rules()) {
                    add(treatment.mark(), mask, comment(treatment), "-j " + rule.target());
                }
            }
        }
    }

    int size() {
        return rules.size();
    }

    /** Replaces whatever is in our chains, and so many jumps to them by one at the end. */
    String installation(int jumps) {
        return transaction(jumps, "-A " + String.join("\n-A ", rules) + "\n-A " + JUMP);
    }

    static String removal(int jumps) {
        return transaction(jumps, "-X " + CHAIN + "\n-X " + QUEUE_CHAIN);
    }

    /** Declaring a chain makes it, or empties it. */
    private static String transaction(int jumps, String commands) {
        return "*mangle\n:" + CHAIN + " - [0:0]\n:" + QUEUE_CHAIN + " - [0:0]\n" + ("-D " + JUMP + "\n").repeat(jumps)
                + commands + "\nCOMMIT\n";
    }

    private void add(int mark, MarkMask mask, String comment, String verdict) {
        rules.add(CHAIN + " -m connmark --mark " + MarkMask.match(mark, mask.bits()) + " -m comment --comment "
                + comment + " " + verdict);
    }

    /** A label is the user's text, so only harmless characters of it are kept. */
    private static String comment(Treatment treatment) {
        String label = treatment.label().replaceAll("[^A-Za-z0-9.]", "_");
        return label.substring(0, Math.min(label.length(), MAX_COMMENT_CHARS)) + "@" + treatment.minConfidence();
    }
}
