package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Dry runs only: anything else would change this host's firewall. */
class InlineCommandTest {
    @TempDir
    Path folder;

    @Test
    void printsTheRules() throws IOException {
        Run run = dryRun("ssh,dscp,EF", "--queue", "2:3", "--mark-mask", "0xff00");

        assertThat(run.succeeded().out())
                .startsWith("*mangle\n")
                .contains("--queue-balance 2:3 --queue-bypass\n")
                .containsPattern("--mark 0x..?00/0xff00 .*ssh.* -j DSCP --set-dscp 46\n")
                .endsWith("-A FORWARD -j FLOWTELL\nCOMMIT\n");
        assertThat(dryRun("ssh,dscp,EF", "--queue", "2", "--observe").out())
                .contains("--queue-num 2 ")
                .doesNotContain("DSCP");
    }

    @Test
    void refusesBadOptionsAndPoliciesInOneLine() throws IOException {
        dryRun("", "--queue", "3:2").failed(2, "upwards");
        dryRun("", "--queue", "65536").failed(2, "65535");
        dryRun("", "--queue", "one").failed(2, "'one'");
        dryRun("", "--queue", "0", "--mark-mask", "0x7f").failed(2, "8 bits");
        dryRun("", "--queue", "0", "--mark-mask", "ff00").failed(2, "'ff00'");
        dryRun("ssh,drop", "--queue", "0").failed(1, "line 2", "starter model");
    }

    private Run dryRun(String row, String... options) throws IOException {
        Path policy = Files.writeString(folder.resolve("policy.csv"), "label,action,value\n" + row);
        return flowtell(Stream.concat(Stream.of("inline", "--dry-run", "--policy", policy), Stream.of(options))
                .toArray());
    }
}
