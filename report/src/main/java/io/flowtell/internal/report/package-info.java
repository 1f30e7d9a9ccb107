/** Self-contained HTML pages of traffic and of scores. */
package io.flowtell.internal.report;
