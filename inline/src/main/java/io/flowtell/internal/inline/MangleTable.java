package io.flowtell.internal.inline;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mangle table at one moment, as {@code iptables -S} lists it. */
record MangleTable(List<String> lines) {
    private static final String JUMP = "-A " + Ruleset.JUMP;
    private static final Pattern OWNER =
            Pattern.compile("-A " + Ruleset.CHAIN + " .*--comment \"?" + Ruleset.OWNER + "(\\d{1,5})\\b.*");

    int jumps() {
        return Collections.frequency(lines, JUMP);
    }

    boolean hasQueueChain() {
        return lines.contains("-N " + Ruleset.QUEUE_CHAIN);
    }

    /** A queued packet leaves the chain before its policy applies. */
    boolean dropsByDefault() {
        return lines.contains("-P FORWARD DROP");
    }

    /** The first queue of the Flowtell that installed the rules. */
    Optional<Integer> ownersQueue() {
        return lines.stream()
                .map(OWNER::matcher)
                .filter(Matcher::matches)
                .map(owner -> Integer.valueOf(owner.group(1)))
                .findFirst();
    }

    /** Whether our chains have as many rules as they should, and the one jump to them comes last. */
    boolean holds(Ruleset rules) {
        int ours = rulesOf(Ruleset.CHAIN).size() + rulesOf(Ruleset.QUEUE_CHAIN).size();
        return ours == rules.size()
                && jumps() == 1
                && rulesOf("FORWARD").getLast().equals(JUMP);
    }

    private List<String> rulesOf(String chain) {
        return lines.stream()
                .filter(line -> line.startsWith("-A " + chain + " "))
                .toList();
    }
}
