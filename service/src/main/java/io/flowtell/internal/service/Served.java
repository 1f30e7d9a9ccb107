package io.flowtell.internal.service;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.scheduler.Profile;

/**
 * A model that is ready for a live run.
 *
 * @param stored as its file holds it
 * @param model the same with the user's choice of classifiers and decoding
 * @param profile of the latter
 */
public record Served(Model stored, Model model, Profile profile) {}
