package io.flowtell.internal.labels;

/** What a flow truly is, and what says so. */
public record Label(String name, Evidence evidence) {}
