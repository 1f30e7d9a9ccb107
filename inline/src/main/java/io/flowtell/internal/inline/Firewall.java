package io.flowtell.internal.inline;

import io.flowtell.internal.capture.NetfilterQueue;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Puts Flowtell's rules into the firewall, for every IP version, and takes them out. One thread at a time. */
final class Firewall {
    private final List<Iptables> versions;

    Firewall(List<Iptables> versions) {
        this.versions = versions;
    }

    /**
     * Before the queues are bound: stops the rules of an earlier run from queueing, since packets would wait while this one
     * starts. Their actions go on until they are replaced.
     *
     * @return whether there were any
     * @throws IOException if that run has not ended
     */
    boolean takeOver() throws IOException {
        boolean found = false;
        for (Iptables iptables : versions) {
            MangleTable table = iptables.list();
            Optional<Integer> queue = table.ownersQueue();
            if (queue.isPresent() && NetfilterQueue.isTaken(queue.get())) {
                throw new IOException("another Flowtell is running on queue " + queue.get() + "; stop it first");
            }
            checkPolicy(table);
            if (table.hasQueueChain()) {
                iptables.apply(Ruleset.END_OF_QUEUEING);
                found = true;
            }
        }
        return found;
    }

    void install(Ruleset rules) throws IOException {
        for (Iptables iptables : versions) {
            MangleTable table = iptables.list();
            checkPolicy(table);
            iptables.apply(rules.installation(table.jumps()));
        }
    }

    boolean holds(Ruleset rules) throws IOException {
        for (Iptables iptables : versions) {
            MangleTable table = iptables.list();
            if (!table.holds(rules) || table.dropsByDefault()) {
                return false;
            }
        }
        return new Tracking().countsPackets();
    }

    void remove() throws IOException {
        for (Iptables iptables : versions) {
            iptables.apply(Ruleset.removal(iptables.list().jumps()));
        }
    }

    private void checkPolicy(MangleTable table) throws IOException {
        if (table.dropsByDefault()) {
            remove();
            throw new IOException("the mangle table's FORWARD chain has the policy DROP, which queued packets"
                    + " would skip; drop in the filter table instead");
        }
    }
}
