/** Runs while a release is built, and is not part of it. */
@NullMarked
package io.flowtell.internal.dist;

import org.jspecify.annotations.NullMarked;
