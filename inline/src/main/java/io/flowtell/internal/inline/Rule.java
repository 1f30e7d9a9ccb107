package io.flowtell.internal.inline;

/**
 * One row of a policy.
 *
 * @param label as the model spells it
 * @param target the action and its value, in iptables' words
 */
record Rule(String label, Action action, String target, float minConfidence) {}
