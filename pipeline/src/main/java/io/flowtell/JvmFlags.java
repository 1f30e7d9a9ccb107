package io.flowtell;

import io.flowtell.internal.inference.VectorWarmUp;

/** Names a missing flag of the JVM, before its lack shows as some library's error. */
final class JvmFlags {
    private static final Module OWN = JvmFlags.class.getModule();

    private JvmFlags() {}

    static void requireOffHeapAccess() {
        if (!Object.class.getModule().isExported("jdk.internal.misc", OWN)) {
            throw new IllegalStateException(
                    "Flowtell keeps its flows off the heap; start the JVM with --add-opens java.base/jdk.internal.misc=ALL-UNNAMED");
        }
    }

    static void requireNativeAccess() {
        if (!OWN.isNativeAccessEnabled()) {
            throw new IllegalStateException(
                    "Flowtell captures through libpcap; start the JVM with --enable-native-access=ALL-UNNAMED");
        }
    }

    static void warnOfSlowScoring(VerdictListener listener) {
        if (!VectorWarmUp.isPossible()) {
            listener.onWarning(
                    "scoring is slower than it could be; start the JVM with --add-modules " + VectorWarmUp.MODULE);
        }
    }
}
