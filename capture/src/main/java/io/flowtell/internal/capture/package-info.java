/** Where packets come from, and the decoding of their headers. */
package io.flowtell.internal.capture;
