package io.flowtell.internal.online;

import java.util.Locale;

/** The kinds of {@link OnlineLearner}. */
public enum OnlineMethod {
    ARF,
    HAT,
    OZABAG,
    KNN;

    /** As users type it, and as verdicts carry it. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isEnsemble() {
        return this == ARF || this == OZABAG;
    }
}
