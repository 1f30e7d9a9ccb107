/** Verdicts to Kafka, and the Streams application over flow records. */
package io.flowtell.internal.kafka;
