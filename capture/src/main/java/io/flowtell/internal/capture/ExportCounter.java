package io.flowtell.internal.capture;

/** What a source of NetFlow, IPFIX or a controller's flow statistics counts. The lower-case names appear in statistics. */
public enum ExportCounter {
    /** Those that begin as NetFlow v5, v9 or IPFIX does. */
    DATAGRAMS(""),
    /** Records of flows, usable or not. A biflow is one. */
    RECORDS(""),
    OPTION_RECORDS(""),
    /** New or changed ones. */
    TEMPLATES(""),
    /** Sets of records that came before their template. */
    HELD_SETS(""),
    NOT_EXPORT("packets were not NetFlow v5, v9 or IPFIX over UDP"),
    MALFORMED_DATAGRAMS("datagrams contradict themselves; their records up to the fault were read"),
    CUT_DATAGRAMS("datagrams were cut by the snap length; capture with -s 0"),
    INCOMPLETE_DATAGRAMS("datagrams lack a fragment; a capture filter on a port misses all but the first"),
    REFUSED_DATAGRAMS("datagrams came from more exporters than there is room for; share them among several runs"),
    REFUSED_DEFINITIONS("templates or sampling rates were past the limits, and were not kept"),
    UNDECODED_SETS("sets of records never got their template; have the exporter send templates more often"),
    NO_ADDRESSES("records have no source and destination address; add those to the exporter's template"),
    NO_COUNTERS("records have no count of bytes; add one to the exporter's template"),
    EMPTY_RECORDS("records count no traffic, as a firewall's notices of new flows do"),
    BAD_RECORDS("JSON lines or messages were no usable flow records, and got no verdict"),
    GUESSED_PACKETS("records count no packets, so the fewest that hold their bytes were assumed"),
    UNKNOWN_SAMPLING("records name a sampler whose rate had not come, and were taken as unsampled"),
    LOST_DATAGRAMS("NetFlow v9 datagrams are missing from their exporter's sequence"),
    LOST_RECORDS("NetFlow v5 or IPFIX records are missing from their exporter's sequence"),
    KERNEL_DROPS("datagrams found the receive buffer full; raise net.core.rmem_max"),

    /** A controller's. Entries are counted once for each reply in which they have new traffic. */
    REPLIES(""),
    /** Those that match every packet, which mostly send a flow's first to the controller. */
    CATCH_ALL_ENTRIES(""),
    /** Those that were older than one interval at the first poll, and whose traffic until then is left out. */
    EARLIER_ENTRIES(""),
    RESTARTED_ENTRIES(""),
    NOT_IP_ENTRIES(
            "entries with traffic match no IP address, as those of link addresses or ARP, and were skipped; have the controller match 5-tuples"),
    PREFIX_ENTRIES(
            "entries with traffic match a prefix or only one IP address, and were skipped; have the controller match 5-tuples"),
    COARSE_ENTRIES("entries with traffic leave the protocol or a port open, so each may be several flows"),
    UNCOUNTED_ENTRIES("entries lack a count of packets or bytes, and were skipped; have the switch keep both"),
    BRIEF_ENTRIES(
            "entries can time out between two replies, so traffic may be missing; poll more often, or lengthen their timeouts"),
    REFUSED_ENTRIES(
            "entries were past the limit of what is followed, and were skipped; give each switch a run of its own"),
    FAILED_POLLS("polls of the controller got no usable reply");

    private final String problem;

    ExportCounter(String problem) {
        this.problem = problem;
    }

    /** A sentence that starts after the count; empty if nothing is wrong with what it counts. */
    public String problem() {
        return problem;
    }
}
