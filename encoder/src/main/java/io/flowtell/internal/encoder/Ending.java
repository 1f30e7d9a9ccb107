package io.flowtell.internal.encoder;

import java.util.List;

/** Why a record of a flow ended. */
public enum Ending {
    /** By silence, or by the active timeout. */
    TIMEOUT,
    /** The table was full, or another connection took the ports. */
    FORCED,
    /** The capture or the run was over. */
    SHUTDOWN,
    /** It was another program's record. */
    UNKNOWN;

    static final List<Ending> ALL = List.of(values());
}
