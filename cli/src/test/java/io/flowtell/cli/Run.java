package io.flowtell.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestData;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.util.stream.Stream;

/** What one command line did. */
record Run(int status, String out, String err) {
    /** Spelt one way for all tests, since the launcher makes its AOT cache again whenever its path differs. */
    static final String LAUNCHER = TestData.testdata("../flowtell").normalize().toString();

    static Run flowtell(Object... args) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Run run = writingTo(out, args);
        return new Run(run.status, out.toString(UTF_8), run.err);
    }

    static Run writingTo(OutputStream out, Object... args) {
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(Channels.newChannel(out), new PrintWriter(err, true));
        int status = Main.run(terminal, Stream.of(args).map(String::valueOf).toArray(String[]::new));
        return new Run(status, "", err.toString());
    }

    Run succeeded() {
        assertThat(status).as(err).isZero();
        return this;
    }

    /** Asserts that one line of error is all that was printed. */
    void failed(int expectedStatus, String... words) {
        assertThat(err)
                .hasLineCount(1)
                .startsWith("flowtell: ")
                .contains(words)
                .doesNotContain("Exception", "internal error");
        assertThat(status).as(err).isEqualTo(expectedStatus);
        assertThat(out).isEmpty();
    }
}
