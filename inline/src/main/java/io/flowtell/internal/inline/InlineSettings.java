package io.flowtell.internal.inline;

import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Model;
import java.io.IOException;
import java.nio.file.Path;

/** What inline mode is asked to do. To observe is only to count what the policy would do. */
public record InlineSettings(QueueRange queues, Path policyFile, MarkMask mask, boolean observe) {
    /** What would be installed now, as input for iptables-restore and ip6tables-restore. It needs no privilege. */
    public String rules(Model model) throws IOException {
        check(model);
        return new Ruleset(this, readPolicy(model)).installation(0);
    }

    /** @throws IllegalArgumentException for a model of whole flows */
    static void check(Model model) {
        if (model.classifiers().stream()
                .flatMap(classifier -> classifier.inputs().stream())
                .anyMatch(feature -> feature.field() == Field.STATISTIC)) {
            throw new IllegalArgumentException(
                    "the model decides when a flow ends, which is too late to act on it; inline mode needs a model of first packets, as train makes by default");
        }
    }

    MarkPlan readPolicy(Model model) throws IOException {
        return new MarkPlan(PolicyFile.read(policyFile, model), mask);
    }
}
