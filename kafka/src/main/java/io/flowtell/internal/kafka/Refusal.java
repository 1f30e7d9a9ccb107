package io.flowtell.internal.kafka;

/** Ends an instance from one of Kafka's threads, with a message that is ready for the user. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
        super(message);
    }
}
