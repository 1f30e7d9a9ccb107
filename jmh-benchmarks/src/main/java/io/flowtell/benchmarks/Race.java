package io.flowtell.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.util.ListStatistics;

/** Times Flowtell and its peers on one capture. They take turns, so that a busy spell of the machine hits them alike. */
final class Race {
    private final String work;
    private final ResultTable table;
    private final ListStatistics seconds = new ListStatistics();
    private final List<Peer> peers = new ArrayList<>();

    private record Peer(Comparison comparison, Timed program, int rounds, ListStatistics seconds) {}

    Race(String work, ResultTable table) {
        this.work = work;
        this.table = table;
    }

    /** A peer that runs in the first rounds, or in none. */
    Race against(Comparison comparison, Timed program, int rounds) {
        if (rounds > 0) {
            peers.add(new Peer(comparison, program, rounds, new ListStatistics()));
        }
        return this;
    }

    /**
     * Adds a row of medians for each peer. Flowtell must have had its warm-up, which also brings the capture into memory
     * for a peer that is too slow for all the rounds, and so for a warm-up of its own.
     *
     * @return Flowtell's median, in seconds
     */
    double run(Timed flowtell, int rounds) throws IOException, InterruptedException {
        for (Peer peer : List.copyOf(peers)) {
            if (peer.rounds >= rounds) {
                time(peer, new ListStatistics());
            }
        }
        for (int round = 1; round <= rounds; round++) {
            System.err.println(work + ": round " + round + " of " + rounds);
            seconds.addValue(flowtell.run());
            for (Peer peer : List.copyOf(peers)) {
                if (round <= peer.rounds) {
                    time(peer, peer.seconds);
                }
            }
        }
        double median = seconds.getPercentile(50);
        for (Peer peer : peers) {
            table.add(work, median, " s", peer.comparison, peer.seconds.getPercentile(50));
        }
        if (peers.isEmpty()) {
            table.add(work, median, " s", List.of());
        }
        return median;
    }

    /** The median seconds of work that has no peer. */
    static double alone(String work, Timed flowtell, int rounds) throws IOException, InterruptedException {
        return new Race(work, new ResultTable(work)).run(flowtell, rounds);
    }

    private void time(Peer peer, ListStatistics times) throws InterruptedException {
        try {
            times.addValue(peer.program.run());
        } catch (IOException e) {
            table.note(work + ": " + peer.comparison.peer() + " is left out: "
                    + String.valueOf(e.getMessage()).strip() + ".");
            peers.remove(peer);
        }
    }
}
