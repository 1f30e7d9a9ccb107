/** JMH suites, the trace generator, and the command that runs Flowtell beside its peers. */
package io.flowtell.benchmarks;
