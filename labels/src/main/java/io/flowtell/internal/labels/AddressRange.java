package io.flowtell.internal.labels;

import com.google.common.primitives.Ints;
import io.flowtell.internal.tables.TableValues;
import org.jspecify.annotations.Nullable;

/** The addresses that share so many leading bits with the first. */
record AddressRange(Address first, int prefixLength) {
    /** Null unless the text is an address, or one with {@code /length}. No name is looked up. */
    static @Nullable AddressRange parse(String text) {
        int slash = text.indexOf('/');
        String literal = slash < 0 ? text : text.substring(0, slash);
        byte[] bytes = TableValues.address(literal);
        if (bytes == null) {
            return null;
        }
        Address address = Address.of(bytes);
        Integer length = slash < 0 ? Integer.valueOf(address.bits()) : Ints.tryParse(text.substring(slash + 1));
        return length == null || length < 0 || length > address.bits() ? null : around(address, length);
    }

    static AddressRange around(Address address, int prefixLength) {
        return new AddressRange(address.prefix(prefixLength), prefixLength);
    }

    boolean contains(Address address) {
        return address.ipv6() == first.ipv6() && address.prefix(prefixLength).equals(first);
    }
}
