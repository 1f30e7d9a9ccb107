/** Learners that take one row at a time, in bounded memory. */
package io.flowtell.internal.online;
