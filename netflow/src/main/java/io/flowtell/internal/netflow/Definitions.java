package io.flowtell.internal.netflow;

import org.agrona.collections.Int2ObjectHashMap;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The templates, sampling rates and boot time that an exporter has announced. Those of one source port have the exporter's as
 * their parent, which gets all that they get and answers for what they lack. So two processes on a host stay apart, and an
 * exporter may yet send templates from another port than records.
 */
final class Definitions {
    /** Templates and rates together. */
    static final int MAX_PER_EXPORTER = 1024;

    /** Each takes a place with its port and one with its exporter. */
    static final int MAX_IN_ALL = 32_768;

    /** The places that all definitions of one decoder have left. */
    static final class Room {
        private int left = 2 * MAX_IN_ALL;

        boolean isScarce() {
            return left < 2 * MAX_PER_EXPORTER;
        }
    }

    private final Room room;
    private final @Nullable Definitions parent;
    private final Int2ObjectHashMap<Template> templates = new Int2ObjectHashMap<>();

    /** The bits of doubles. */
    private final Long2LongHashMap rates = new Long2LongHashMap(0);

    private long bootMs;

    /** Whether a template has been added or changed. The decoder resets it. */
    boolean changed;

    Definitions(Room room, @Nullable Definitions parent) {
        this.room = room;
        this.parent = parent;
    }

    @Nullable
    Template template(int id) {
        Template own = templates.get(id);
        return own != null || parent == null ? own : parent.template(id);
    }

    /** False if there is no room. */
    boolean define(int id, Template template) {
        if ((parent != null && !parent.define(id, template)) || !(templates.containsKey(id) || takePlace())) {
            return false;
        }
        changed |= !template.equals(templates.put(id, template));
        return true;
    }

    void withdraw(int id) {
        if (templates.remove(id) != null) {
            room.left++;
        }
        if (parent != null) {
            parent.withdraw(id);
        }
    }

    void withdrawAll(boolean options) {
        int before = templates.size();
        templates.values().removeIf(template -> template.options == options);
        room.left += before - templates.size();
        if (parent != null) {
            parent.withdrawAll(options);
        }
    }

    boolean hasRates() {
        return !(parent == null ? rates : parent.rates).isEmpty();
    }

    /** 0 if none is known. */
    double rate(long scope) {
        long bits = rates.get(scope);
        return bits != 0 || parent == null ? Double.longBitsToDouble(bits) : parent.rate(scope);
    }

    /** False if there is no room. */
    boolean defineRate(long scope, double rate) {
        if ((parent != null && !parent.defineRate(scope, rate)) || !(rates.containsKey(scope) || takePlace())) {
            return false;
        }
        rates.put(scope, Double.doubleToLongBits(rate));
        return true;
    }

    /** Since the epoch; 0 if it is not known. */
    long bootMs() {
        return bootMs != 0 || parent == null ? bootMs : parent.bootMs;
    }

    void defineBoot(long epochMs) {
        bootMs = epochMs;
        if (parent != null) {
            parent.bootMs = epochMs;
        }
    }

    /** Gives its places back. The parent keeps what it has. */
    void clear() {
        room.left += templates.size() + rates.size();
        templates.clear();
        rates.clear();
        bootMs = 0;
    }

    private boolean takePlace() {
        if (room.left == 0 || templates.size() + rates.size() == MAX_PER_EXPORTER) {
            return false;
        }
        room.left--;
        return true;
    }
}
