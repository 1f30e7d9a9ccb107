package io.flowtell.internal.labels;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;

/** A list for each key, oldest first. At a limit it gives up a key's oldest item, or the key that was added to longest ago. */
final class Histories<K, V> {
    private final LinkedHashMap<K, List<V>> lists = new LinkedHashMap<>();
    private final int limit;
    private final int limitPerKey;
    private final Consumer<V> onEvicted;
    private int size;

    Histories(int limit, int limitPerKey, Consumer<V> onEvicted) {
        this.limit = limit;
        this.limitPerKey = limitPerKey;
        this.onEvicted = onEvicted;
    }

    /** Not to be changed. */
    List<V> get(K key) {
        return lists.getOrDefault(key, List.of());
    }

    void add(K key, V item) {
        List<V> list = lists.get(key);
        if (list == null) {
            list = new ArrayList<>(1);
        }
        lists.putLast(key, list);
        list.add(item);
        if (list.size() > limitPerKey) {
            onEvicted.accept(list.removeFirst());
        } else if (++size > limit) {
            List<V> oldest = lists.pollFirstEntry().getValue();
            size -= oldest.size();
            oldest.forEach(onEvicted);
        }
    }

    List<V> remove(K key) {
        List<V> removed = requireNonNullElse(lists.remove(key), List.of());
        size -= removed.size();
        return removed;
    }
}
