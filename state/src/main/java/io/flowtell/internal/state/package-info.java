/** Recent verdicts in a file that other processes can read, and that outlives this one. */
package io.flowtell.internal.state;
