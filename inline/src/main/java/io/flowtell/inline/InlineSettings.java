package io.flowtell.inline;

import io.flowtell.inference.Model;
import java.io.IOException;
import java.nio.file.Path;

/** What inline mode is asked to do. To observe is only to count what the policy would do. */
public record InlineSettings(QueueRange queues, Path policyFile, MarkMask mask, boolean observe) {
    /** What would be installed now, as input for iptables-restore and ip6tables-restore. It needs no privilege. */
    public String rules(Model model) throws IOException {
        return new Ruleset(this, readPolicy(model)).installation(0);
    }

    MarkPlan readPolicy(Model model) throws IOException {
        return new MarkPlan(PolicyFile.read(policyFile, model), mask);
    }
}
