package io.flowtell.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads sizes such as {@code 512M}, {@code 1.5g} or {@code 256MiB}, in powers of 1024. */
final class ByteSize implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        Matcher size = Pattern.compile("(\\d+(?:\\.\\d+)?) ?(?:([KMGT])I?)?B?")
                .matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new TypeConversionException("'" + text + "' is no size such as 512M or 2G");
        }
        int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
        return (long) Math.scalb(Double.parseDouble(size.group(1)), 10 * power);
    }
}
