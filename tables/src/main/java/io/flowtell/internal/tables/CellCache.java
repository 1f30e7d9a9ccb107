package io.flowtell.internal.tables;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Remembers what recent cells meant, so that text that recurs is not parsed, or allocated, again. */
final class CellCache<T> {
    private static final int SLOTS = 4096;
    private static final int LONGEST_KEPT = 256;

    private record Entry<T>(String cell, T meaning) {}

    private final List<@Nullable Entry<T>> entries = new ArrayList<>(Collections.nCopies(SLOTS, null));
    private final Function<String, T> parser;

    CellCache(Function<String, T> parser) {
        this.parser = parser;
    }

    T get(Cells cells, int cell) {
        char[] chars = cells.chars();
        int start = cells.start(cell);
        int length = cells.length(cell);
        int hash = 0;
        for (int i = 0; i < length; i++) {
            hash = 31 * hash + chars[start + i];
        }
        int slot = (hash ^ hash >>> 12) & (SLOTS - 1);
        Entry<T> entry = entries.get(slot);
        if (entry == null || !spells(entry.cell, chars, start, length)) {
            entry = new Entry<>(new String(chars, start, length), parser.apply(cells.text(cell)));
            entries.set(slot, length <= LONGEST_KEPT ? entry : null);
        }
        return entry.meaning;
    }

    private static boolean spells(String text, char[] chars, int start, int length) {
        if (text.length() != length) {
            return false;
        }
        for (int i = 0; i < length; i++) {
            if (text.charAt(i) != chars[start + i]) {
                return false;
            }
        }
        return true;
    }
}
