package io.flowtell.internal.inference;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** A multiply-add that is fused if the processor can do that. If it cannot, {@link Math#fma} takes a thousand times as long. */
final class Fma {
    static final boolean IS_FUSED = isFused();

    private Fma() {}

    static float of(float factor, float otherFactor, float addend) {
        return IS_FUSED ? Math.fma(factor, otherFactor, addend) : factor * otherFactor + addend;
    }

    private static boolean isFused() {
        try {
            HotSpotDiagnosticMXBean jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            return jvm != null && Boolean.parseBoolean(jvm.getVMOption("UseFMA").getValue());
        } catch (IllegalArgumentException | LinkageError e) {
            // Another JVM, or one without its management modules. Unfused is safe everywhere.
            return false;
        }
    }
}
