/** Profiles of a model's classifiers, and the choice of classifier, batch size and worker count. It starts no thread. */
package io.flowtell.internal.scheduler;
