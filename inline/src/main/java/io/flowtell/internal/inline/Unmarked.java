package io.flowtell.internal.inline;

/** Why a verdict did not become a connection mark. The lower-case names appear in reports. */
public enum Unmarked {
    ICMP("ICMP flows get no actions"),
    NO_CONNECTION("dropped by the firewall, ended, in a conntrack zone, or under both source and destination NAT"),
    REFUSED("the kernel gave an error");

    private final String explanation;

    Unmarked(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }
}
