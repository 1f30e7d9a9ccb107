/** What flows truly are, from their folders, a table, or the names that their payloads show. */
package io.flowtell.internal.labels;
