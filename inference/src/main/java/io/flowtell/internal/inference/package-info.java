/** Trained models: their file, and the scoring of their trees. */
package io.flowtell.internal.inference;
