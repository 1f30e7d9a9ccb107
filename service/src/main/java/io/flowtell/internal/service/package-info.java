/** Runs live pipelines for months: reloads the model, keeps slow sinks from stalling them, and serves metrics and health. */
package io.flowtell.internal.service;
