/** Learning from a stream of flows, on its own or beside a running pipeline. */
package io.flowtell.internal.learning;
