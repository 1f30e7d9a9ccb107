package io.flowtell.internal.tables;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that say which flows a row is about, and their spellings in other programs' exports. */
public enum TableColumn {
    FILE("file|filename|pcap|pcapfile|capture|capturefile"),
    HOST("host|hostip|ip|ipaddress|address|cidr|subnet"),
    SRC_IP("(src|source|client)(ip|addr|address|ipaddress)|src|source|ipsrc|saddr|sa|idorigh"),
    SRC_PORT("(src|source|client|s)port|sp|idorigp"),
    DST_IP("(dst|dest|destination|server)(ip|addr|address|ipaddress)|dst|dest|destination|ipdst|daddr|da|idresph"),
    DST_PORT("(dst|dest|destination|server|d|ds)port|dp|idrespp"),
    PROTO("(ip|l4)?proto(col)?|transport|pr"),
    START("start(time|date)?"),
    END("(end|stop)(time|date)?"),
    TS("ts|firstseen");

    private static final Pattern PUNCTUATION = Pattern.compile("[\\h_.-]");

    private final String key = name().toLowerCase(Locale.ROOT);
    private final Pattern spellings;

    TableColumn(String spellings) {
        this.spellings = Pattern.compile(spellings, Pattern.CASE_INSENSITIVE);
    }

    /** Null if the heading is no spelling of any. */
    public static @Nullable TableColumn headed(String heading) {
        String bare = PUNCTUATION.matcher(heading).replaceAll("");
        for (TableColumn column : values()) {
            if (column.spellings.matcher(bare).matches()) {
                return column;
            }
        }
        return null;
    }

    /** Its usual heading. */
    public String key() {
        return key;
    }
}
