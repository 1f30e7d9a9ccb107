package io.flowtell.internal.training;

/** Told how a long job is going. Calls never overlap, but may come from different threads. */
public interface Progress {
    Progress NONE = new Progress() {};

    /** A new stage begins, and the one before is over. */
    default void onStage(String name, int steps) {}

    default void onStep() {}

    /** One line about the input that the user should see. */
    default void onWarning(String message) {}
}
