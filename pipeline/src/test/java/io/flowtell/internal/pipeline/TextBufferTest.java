package io.flowtell.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Headers;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class TextBufferTest {
    private static final DateTimeFormatter ISO_MICROS = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final StringBuilder written = new StringBuilder();
    private final TextBuffer buffer = new TextBuffer(1024, bytes -> written.append(UTF_8.decode(bytes)));

    @Property(seed = "1")
    void numbers(@ForAll Random random) {
        long number = random.nextLong() >>> random.nextInt(1, 64);

        assertThat(text(out -> out.putNumber(number))).isEqualTo(Long.toString(number));
    }

    @Property(seed = "1")
    void decimalsKeepFifteenDigits(@ForAll Random random) {
        double value = random.nextDouble() * Math.pow(10, random.nextInt(-3, 19));
        String text = text(out -> out.putDecimal(value));

        assertThat(text).matches("(0|[1-9][0-9]*)(\\.[0-9]*[1-9])?");
        assertThat(Double.parseDouble(text)).isCloseTo(value, within(Math.max(1e-15, value * 1e-14)));
    }

    @Test
    void decimalsAreShortAndRoundUp() {
        assertThat(DoubleStream.of(0, 7, 0.123, 119.999, 2 / 3.0, 1e-7, Math.nextDown(10.0), 1e-20)
                        .mapToObj(value -> text(out -> out.putDecimal(value))))
                .containsExactly("0", "7", "0.123", "119.999", "0.666666666666667", "0.0000001", "10", "0");
    }

    @Test
    void numbersAroundEveryPowerOfTen() {
        for (int exponent = 0; exponent <= 18; exponent++) {
            long power = Math.powExact(10L, exponent);
            assertThat(text(out -> out.putNumber(power - 1).putNumber(power).putNumber(power + 1)))
                    .isEqualTo("" + (power - 1) + power + (power + 1));
        }
    }

    @Property(seed = "1")
    void fractions(@ForAll @IntRange(max = 1000) int thousandths, @ForAll @IntRange(min = -49, max = 49) int error) {
        float fraction = Math.clamp((thousandths + error / 100f) / 1000, 0, 1);

        assertThat(text(out -> out.putFraction(fraction)))
                .isEqualTo(BigDecimal.valueOf(thousandths, 3).toPlainString());
    }

    @Property(seed = "1")
    void seconds(@ForAll @LongRange(max = Frame.MAX_TIMESTAMP_NS) long nanos) {
        assertThat(text(out -> out.putSeconds(nanos)))
                .isEqualTo(BigDecimal.valueOf(nanos / 1000, 6).toPlainString());
    }

    @Property(seed = "1")
    void timestamps(@ForAll @LongRange(max = Frame.MAX_TIMESTAMP_NS) long edge, @ForAll Random random) {
        for (long nanos : new long[] {edge, random.nextLong(Frame.MAX_TIMESTAMP_NS)}) {
            assertThat(text(out -> out.putTimestamp(nanos)))
                    .isEqualTo(ISO_MICROS.format(Instant.EPOCH.plusNanos(nanos)));
        }
    }

    @Property(seed = "1")
    void ipv4Addresses(@ForAll int address) {
        assertThat(text(out -> out.putIpv4(address)))
                .isEqualTo(Headers.address(false, 0, address).getHostAddress());
    }

    /** The JDK writes every group, so its text is shortened here as RFC 5952 says. */
    @Property(seed = "1")
    void ipv6Addresses(@ForAll Random random) {
        ByteBuffer groups = ByteBuffer.allocate(16);
        while (groups.hasRemaining()) {
            groups.putChar((char) (random.nextBoolean() ? 0 : random.nextInt(0xFFFF) >> random.nextInt(16)));
        }
        String expected =
                Headers.address(true, groups.getLong(0), groups.getLong(8)).getHostAddress();
        for (int run = 8; run >= 2 && !expected.contains("::"); run--) {
            expected = expected.replaceFirst("(^|:)0(:0){" + (run - 1) + "}(:|$)", "::");
        }

        assertThat(text(out -> out.putIpv6(groups.getLong(0), groups.getLong(8))))
                .isEqualTo(expected);
    }

    @Test
    void specialIpv6Addresses() {
        assertThat(text(out -> out.putIpv6(0, 0))).isEqualTo("::");
        assertThat(text(out -> out.putIpv6(0, 0xFFFF_C000_0201L))).isEqualTo("::ffff:192.0.2.1");
        assertThat(text(out -> out.putIpv6(-1, -1))).isEqualTo("ffff:".repeat(7) + "ffff");
    }

    @Property(seed = "1", tries = 200)
    void literals(@ForAll @Size(max = 40) List<@IntRange(max = 0xD7FF) Integer> characters) {
        String literal = characters.stream().map(Character::toString).collect(Collectors.joining());

        assertThat(text(out -> out.put(new TextBuffer.Literal(literal)).putNumber(1)))
                .isEqualTo(literal + "1");
    }

    private String text(Consumer<TextBuffer> writer) {
        written.setLength(0);
        writer.accept(buffer);
        buffer.flush();
        return written.toString();
    }
}
