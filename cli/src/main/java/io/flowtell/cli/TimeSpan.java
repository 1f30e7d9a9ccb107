package io.flowtell.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads times such as {@code 500us}, {@code 2.5 ms} or {@code 1s}. A bare number could be any of them, and is refused. */
final class TimeSpan implements ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
        Matcher span = Pattern.compile("(\\d*\\.?\\d+) ?([nuµμm]?)s")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!span.matches()) {
            throw new TypeConversionException("'" + text + "' is no time such as 500us, 10ms or 1s");
        }
        double unitNs = switch (span.group(2)) {
            case "" -> 1e9;
            case "m" -> 1e6;
            case "n" -> 1;
            default -> 1e3;
        };
        return Duration.ofNanos(Math.round(Double.parseDouble(span.group(1)) * unitNs));
    }
}
