/** Trains recurrent networks with PyTorch, through DJL. Optional: nothing else depends on it. */
package io.flowtell.internal.torch;
