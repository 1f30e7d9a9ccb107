package io.flowtell.internal.labels;

import java.util.LinkedHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A map that gives up the entry that was put longest ago when it is full. */
final class BoundedMap<K, V> {
    private final LinkedHashMap<K, V> entries = new LinkedHashMap<>();
    private final int limit;
    private final Consumer<V> onEvicted;

    BoundedMap(int limit) {
        this(limit, _ -> {});
    }

    BoundedMap(int limit, Consumer<V> onEvicted) {
        this.limit = limit;
        this.onEvicted = onEvicted;
    }

    @Nullable
    V get(K key) {
        return entries.isEmpty() ? null : entries.get(key);
    }

    /** Returns what it replaces. */
    @Nullable
    V put(K key, V value) {
        V replaced = entries.putLast(key, value);
        if (entries.size() > limit) {
            onEvicted.accept(entries.pollFirstEntry().getValue());
        }
        return replaced;
    }

    void remove(K key) {
        entries.remove(key);
    }

    void drain(Consumer<V> action) {
        entries.values().forEach(action);
        entries.clear();
    }
}
