/** Gathers packets into flows, and turns a flow's first packets into features. */
package io.flowtell.internal.encoder;
