/**
 * Names the application behind each network flow. Start at {@link io.flowtell.Flowtell}.
 *
 * <p>This package is the whole API. Those under {@code io.flowtell.internal} change without notice.
 *
 * <p>The JVM needs {@code --add-opens java.base/jdk.internal.misc=ALL-UNNAMED}. Scoring is several times as fast with {@code --add-modules
 * jdk.incubator.vector}, and capturing on an interface needs {@code --enable-native-access=ALL-UNNAMED}. A missing flag is named.
 */
@NullMarked
package io.flowtell;

import org.jspecify.annotations.NullMarked;
