package io.flowtell.internal.labels;

/** What a {@link Label} comes from. */
public enum Evidence {
    FOLDER("folder"),
    TABLE("label table"),
    COLUMN("label column"),
    TLS("TLS server name"),
    QUIC("QUIC server name"),
    HTTP("HTTP host"),
    DNS("DNS answer"),
    ADDRESS("address range");

    private final String description;

    Evidence(String description) {
        this.description = description;
    }

    /** For people. */
    public String description() {
        return description;
    }
}
