/** Turns verdicts into connection marks on a Linux router, and keeps the firewall rules that act on them. */
package io.flowtell.internal.inline;
