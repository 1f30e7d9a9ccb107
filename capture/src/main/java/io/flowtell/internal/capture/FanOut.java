package io.flowtell.internal.capture;

/**
 * The capture threads' sockets on one interface. The kernel gives each the share that its order of joining says. A flow's two
 * directions may come on two interfaces, so on every one the threads must join in the same order: if one leaves, all do.
 * Thread-safe.
 */
final class FanOut {
    final int threads;

    /** The kernel's number for the group. */
    final int id;

    private int members;
    private boolean broken;

    FanOut(int threads, int id) {
        this.threads = threads;
        this.id = id;
    }

    synchronized boolean isTurnOf(int thread) {
        return !broken && members == thread;
    }

    /** Whether those that are still members must leave. */
    synchronized boolean isBroken() {
        return broken;
    }

    synchronized void onJoined() {
        members++;
    }

    synchronized void onLeft() {
        broken = --members > 0;
    }
}
