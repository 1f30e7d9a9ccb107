package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyFileTest {
    private static Model notTheStarter;

    @TempDir
    Path folder;

    @BeforeAll
    static void loadModel() throws IOException {
        Model starter = ModelFile.starter();
        notTheStarter = new Model(
                starter.labels(),
                starter.rules(),
                !starter.knowsPartialFlows(),
                starter.classifiers(),
                starter.validation());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ssh;dscp;EF;0.9          | DSCP --set-dscp 46               | 0.9
            SSH;DSCP;af41;90 %       | DSCP --set-dscp 34               | 0.9
            ssh;dscp;CS1;0,9         | DSCP --set-dscp 8                | 0.9
            ssh;dscp;LE;8E-01        | DSCP --set-dscp 1                | 0.8
            ssh;dscp;010;.5          | DSCP --set-dscp 10               | 0.5
            ssh;dscp;63.0;1          | DSCP --set-dscp 63               | 1
            ssh;mark;4294967295      | MARK --set-xmark 0xffffffff/0xffffffff | 0
            ssh;mark;0X10 / 255      | MARK --set-xmark 0x10/0xff       | 0
            ssh;class;01:1A          | CLASSIFY --set-class 1:1a        | 0
            ssh;drop                 | DROP                             | 0.95
            """)
    void readsARow(String row, String target, float minConfidence) throws IOException {
        assertThat(read(row + "\n" + row, notTheStarter))
                .singleElement()
                .extracting(Rule::label, Rule::target, Rule::minConfidence)
                .containsExactly("ssh", target, minConfidence);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            shh;dscp;1           | the model has no label 'shh'; its labels are
            ssh;shape;1          | unknown action 'shape'
            ssh;dscp;64          | dscp takes a number up to 63
            ssh;dscp;4294967295  | dscp takes
            ssh;dscp;1 -j ACCEPT | dscp takes
            ssh;dscp             | dscp takes
            ssh;mark;0x100/0xff  | mark takes
            ssh;mark;1.000       | mark takes
            ssh;class;01:10:00   | class takes major:minor
            ssh;drop;0.5         | drop takes no value
            ssh;dscp;1;90        | min_confidence is '90'
            ssh;dscp;1;NaN       | min_confidence is 'NaN'
            ssh;dscp;1;#N/A      | min_confidence is '#N/A'
            unknown;drop         | unknown flows are never dropped
            dns;dscp;2           | line 2 has another dscp row for dns
            """)
    void refusesARowByItsLine(String row, String cause) {
        assertThatIOException()
                .isThrownBy(() -> read("dns;dscp;1\n" + row, notTheStarter))
                .withMessageContaining("line 3: " + cause);
    }

    @Test
    void aCopyOfTheStarterModelMayNotDrop() throws IOException {
        ModelFile.write(ModelFile.starter(), folder.resolve("copy"));
        Model copy = ModelFile.read(folder.resolve("copy"));

        assertThatIOException().isThrownBy(() -> read("ssh;drop", copy)).withMessageContaining("starter model");
    }

    private List<Rule> read(String rows, Model model) throws IOException {
        return PolicyFile.read(
                Files.writeString(folder.resolve("policy.csv"), "label;action;value;min_confidence\n" + rows), model);
    }
}
