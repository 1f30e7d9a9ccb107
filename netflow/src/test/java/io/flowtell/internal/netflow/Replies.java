package io.flowtell.internal.netflow;

/** Writes what Ryu answers. Single quotation marks stand for double ones. */
final class Replies {
    static final String REQUEST =
            "'dl_type': 2048, 'nw_proto': 6, 'nw_src': '10.0.0.1', 'nw_dst': '10.0.0.2', 'tp_src': 40000, 'tp_dst': 443";
    static final String ANSWER =
            "'dl_type': 2048, 'nw_proto': 6, 'nw_src': '10.0.0.2', 'nw_dst': '10.0.0.1', 'tp_src': 443, 'tp_dst': 40000";

    private Replies() {}

    /** Each of its packets has 100 bytes behind an Ethernet header. */
    static String entry(String match, int ageSeconds, long packets) {
        return "{'priority': 1, 'cookie': 18446744073709551615, 'idle_timeout': 0, 'actions': ['OUTPUT:2', {'WRITE_ACTIONS': []}], 'match': {"
                + match + "}, 'byte_count': " + packets * 114 + ", 'duration_sec': " + ageSeconds
                + ", 'duration_nsec': 0, 'packet_count': " + packets + ", 'table_id': 0}";
    }

    static String reply(String... entries) {
        return ("{'1': [" + String.join(", ", entries) + "]}").replace('\'', '"');
    }
}
