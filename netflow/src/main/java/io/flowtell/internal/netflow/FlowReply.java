package io.flowtell.internal.netflow;

import java.util.List;

/**
 * What one switch has answered.
 *
 * @param refused the entries that there was no room for
 */
record FlowReply(String datapath, List<FlowEntry> entries, long refused) {}
