package io.flowtell.internal.netflow;

import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Where a controller's flow statistics are. Its text, and every error, leaves out the user, the password and the query. */
public final class ControllerUrl {
    private final URI target;
    private final String shown;
    private final @Nullable String credentials;

    /** @throws IllegalArgumentException if the text is no such URL */
    public ControllerUrl(String text) {
        URI given = parse(text.strip());
        shown = given.getScheme().toLowerCase(Locale.ROOT) + "://" + given.getHost()
                + (given.getPort() < 0 ? "" : ":" + given.getPort()) + given.getRawPath();
        target = URI.create(given.getRawQuery() == null ? shown : shown + "?" + given.getRawQuery());
        credentials = given.getUserInfo();
    }

    /** Whether it has anything that its text leaves out. */
    public boolean hasSecrets() {
        return credentials != null || target.getRawQuery() != null;
    }

    @Override
    public String toString() {
        return shown;
    }

    HttpRequest request() {
        HttpRequest.Builder request = HttpRequest.newBuilder(target).header("Accept", "application/json");
        if (credentials != null) {
            String pair = credentials.contains(":") ? credentials : credentials + ":";
            request.header(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(StandardCharsets.UTF_8)));
        }
        return request.build();
    }

    private static URI parse(String text) {
        try {
            URI uri = new URI(text);
            // A password with a bare / ? or # would make a host of the user's name, and a path of the rest.
            if (uri.getHost() != null
                    && uri.getPort() <= Character.MAX_VALUE
                    && String.valueOf(uri.getScheme()).matches("(?i)https?")
                    && !(uri.getRawPath() + uri.getRawQuery() + uri.getRawFragment()).contains("@")) {
                return uri;
            }
        } catch (URISyntaxException _) {
            // Its message quotes the text.
        }
        throw new IllegalArgumentException(
                "the URL is not like http://127.0.0.1:8080/stats/flow/1; in a password, write signs such as @ and / as %40 and %2F");
    }
}
