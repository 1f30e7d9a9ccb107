/** The hand-off from the capture thread to the workers, and the memory budget that everything off-heap draws on. */
package io.flowtell.internal.ringbuffer;
