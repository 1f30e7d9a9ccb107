package io.flowtell;

/**
 * Takes what a pipeline finds.
 *
 * <p>Calls come from the pipeline's threads, but one at a time, and each sees what the one before did. So a listener needs no locks of its
 * own, unless another thread reads its state during the run, or it serves several pipelines. Flows come in no defined order. A listener
 * that is slow holds up the pipeline. What it throws ends the run, and is thrown again to the thread that feeds the pipeline.
 */
@FunctionalInterface
public interface VerdictListener {
    /** Comes once for each flow, as soon as it is decided. A model of flow statistics decides each record of a flow, at the record's end. */
    void onVerdict(Verdict verdict);

    /** Comes after the verdict, when the flow has ended. A long flow has several records, each with its own start and totals. */
    default void onFlowEnd(Verdict verdict, FlowTotals totals) {}

    /** Takes a line for a person, such as that a file was cut short. By default it goes to the system logger {@code io.flowtell}. */
    default void onWarning(String message) {
        System.getLogger("io.flowtell").log(System.Logger.Level.WARNING, message);
    }
}
