package io.flowtell.internal.kafka;

/**
 * Kafka finds its own classes through the thread's context class loader, which knows nothing of this module. Until this is closed
 * it does, and threads that are made meanwhile keep that.
 */
final class OwnClasses implements AutoCloseable {
    private final ClassLoader before = Thread.currentThread().getContextClassLoader();

    OwnClasses() {
        Thread.currentThread().setContextClassLoader(OwnClasses.class.getClassLoader());
    }

    @Override
    public void close() {
        Thread.currentThread().setContextClassLoader(before);
    }
}
