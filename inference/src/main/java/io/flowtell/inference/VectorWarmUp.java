package io.flowtell.inference;

import java.util.concurrent.locks.LockSupport;

/**
 * Makes {@link LaneKernel} available, and says when it is worth using. Until the JIT compiler has compiled it, vector
 * code is far slower than plain code, so a background thread exercises it while scorers walk their trees. Both ways give
 * the same scores to the bit, so the moment of the switch changes no result.
 */
public final class VectorWarmUp {
    private static final String MODULE = "jdk.incubator.vector";

    /** Compiled, a probe takes well under a microsecond on any processor; uncompiled, tens of them. */
    private static final long COMPILED_PROBE_NS = 4_000;

    /** Enough to make the JIT compiler take the kernel up; more would only take its processor away. */
    private static final int EAGER_PROBES = 1_200;

    private static final int PATIENT_PROBES = 10_000;
    private static final long PATIENCE_NS = 1_000_000;

    private static final Thread THREAD =
            Thread.ofPlatform().name("flowtell-vector-warm-up").daemon().unstarted(VectorWarmUp::warmUp);

    private static volatile boolean ready;

    private VectorWarmUp() {}

    /** Starts the warm-up, unless it has been started. The earlier, the sooner scoring is at full speed. */
    public static synchronized void start() {
        if (THREAD.getState() == Thread.State.NEW) {
            THREAD.start();
        }
    }

    /**
     * Waits for the warm-up.
     *
     * @return whether scorers use the vector kernel; false if the module is missing or this JVM does not compile it
     */
    public static boolean awaitReady() throws InterruptedException {
        start();
        THREAD.join();
        return ready;
    }

    static boolean isReady() {
        return ready;
    }

    private static void warmUp() {
        if (!loadModule()) {
            return;
        }
        int[] nodes = new int[(LanePlan.MAX_LEAVES - 1) * LanePlan.NODE_INTS];
        int[] stump = new int[0];
        int[] values = new int[LanePlan.MAX_LEAVES];
        byte[][] columns = new byte[1][LaneKernel.GROUP];
        byte[] leaves = new byte[LaneKernel.GROUP];
        float[] scores = new float[LaneKernel.GROUP];
        for (int probe = 0; probe < EAGER_PROBES + PATIENT_PROBES; probe++) {
            // A tree without splits is rare; code compiled without having seen one would be thrown away at the first.
            LaneKernel.findLeaves(stump, columns, leaves);
            long startNs = System.nanoTime();
            LaneKernel.findLeaves(nodes, columns, leaves);
            long middleNs = System.nanoTime();
            LaneKernel.addLeafValues(values, leaves, scores, 0);
            if (Math.max(middleNs - startNs, System.nanoTime() - middleNs) < COMPILED_PROBE_NS) {
                ready = true;
                return;
            }
            if (probe >= EAGER_PROBES) {
                LockSupport.parkNanos(PATIENCE_NS);
            }
        }
    }

    /**
     * The module is there if the JVM was started with {@code --add-modules}. That flag prints a warning which nothing
     * silences, so the command line exports {@code jdk.internal.module} instead and the module is loaded here.
     */
    private static boolean loadModule() {
        if (ModuleLayer.boot().findModule(MODULE).isPresent()) {
            return true;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, MODULE);
            return true;
        } catch (ReflectiveOperationException e) {
            System.getLogger("io.flowtell")
                    .log(System.Logger.Level.WARNING, "scoring is slow without --add-modules " + MODULE);
            return false;
        }
    }
}
