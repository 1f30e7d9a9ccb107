package io.flowtell.internal.labels;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import com.google.common.net.InternetDomainName;
import io.flowtell.internal.labels.NameLosses.Loss;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the names in packets into their normal form: lower case, with no trailing dot. */
final class HostNames {
    private static final int MAX_LENGTH = 253;

    /** Wider than the standard, as real names are: underscores, and hyphens anywhere. */
    private static final Pattern VALID = Pattern.compile("([a-z0-9_-]{1,63}\\.)*[a-z][a-z0-9_-]{0,62}");

    private static final Pattern PUNCTUATION_AT_EDGE = Pattern.compile("(?<![^.])[_-]|[_-](?![^.])");

    private final BoundedMap<String, String> normalForms = new BoundedMap<>(NameLimits.CACHE_ENTRIES);
    private final NameLosses losses;

    HostNames(NameLosses losses) {
        this.losses = losses;
    }

    /** Null for an IP literal, and for an invalid name, which is counted. */
    @Nullable
    String accept(String text) {
        String name = normalForms.get(text);
        if (name != null) {
            return name;
        }
        name = normalise(text);
        if (name != null) {
            normalForms.put(text, name);
        } else if (!text.isEmpty() && !InetAddresses.isInetAddress(text) && !InetAddresses.isUriInetAddress(text)) {
            losses.count(Loss.INVALID_NAME);
        }
        return name;
    }

    /** Null unless it is a valid host name. */
    static @Nullable String normalise(String text) {
        String name = Ascii.toLowerCase(text.endsWith(".") ? text.substring(0, text.length() - 1) : text);
        return name.length() <= MAX_LENGTH && VALID.matcher(name).matches() ? name : null;
    }

    /** The part of a normal name that its owner registered; under no public suffix, its last two labels. */
    static String registrableDomain(String name) {
        // Guava refuses a label that begins or ends with punctuation. No public suffix has one.
        InternetDomainName domain =
                InternetDomainName.from(PUNCTUATION_AT_EDGE.matcher(name).replaceAll("q"));
        if (domain.isPublicSuffix()) {
            return name;
        }
        int kept =
                domain.isUnderPublicSuffix() ? domain.topPrivateDomain().parts().size() : 2;
        List<String> labels = Splitter.on('.').splitToList(name);
        return String.join(".", labels.subList(Math.max(0, labels.size() - kept), labels.size()));
    }
}
