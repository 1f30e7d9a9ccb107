/** Wires sources, rings, flow tables and models into a running pipeline, and writes its verdicts. */
package io.flowtell.internal.pipeline;
