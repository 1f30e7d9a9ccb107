/** Learns models from labelled captures, and measures how well they do. */
package io.flowtell.internal.training;
