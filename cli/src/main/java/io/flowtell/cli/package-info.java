/** The {@code flowtell} command: options in, calls out, and results as text. */
package io.flowtell.cli;
