package io.flowtell.cli;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code PORT}, which is on loopback, or {@code HOST:PORT}. */
final class MetricsAddress implements ITypeConverter<InetSocketAddress> {
    private static final int MAX_PORT = 65_535;

    @Override
    public InetSocketAddress convert(String text) {
        Matcher parts = Pattern.compile("(?:(.*):)?(\\d{1,5})").matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > MAX_PORT) {
            throw new TypeConversionException(
                    "'" + text + "' is no port such as 9464, or address such as 0.0.0.0:9464");
        }
        int port = Integer.parseInt(parts.group(2));
        String host = parts.group(1);
        InetSocketAddress address = host == null || host.isEmpty()
                ? new InetSocketAddress(InetAddress.getLoopbackAddress(), port)
                : new InetSocketAddress(host, port);
        if (address.isUnresolved()) {
            throw new TypeConversionException("there is no host '" + host + "'");
        }
        return address;
    }
}
