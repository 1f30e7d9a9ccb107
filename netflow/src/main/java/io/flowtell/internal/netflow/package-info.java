/** Reads NetFlow v5, v9 and IPFIX as flow records, and exports verdicts as IPFIX. */
package io.flowtell.internal.netflow;
