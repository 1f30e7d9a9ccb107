package io.flowtell.internal.labels;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the whole records of a successful DNS response to one question say.
 *
 * @param question as sent, but in lower case
 * @param addresses those that the question's CNAME chain leads to
 * @param publicNames those of the ECH configurations in its HTTPS and SVCB records
 * @param whole false if it ends within its answers
 */
record DnsResponse(String question, List<Resolved> addresses, List<String> publicNames, boolean whole) {
    /** With the least TTL on the way to it. */
    record Resolved(Address address, long ttlSeconds) {}

    private record Alias(String target, long ttlSeconds) {}

    static final int PORT = 53;

    /** The response bit, the opcode and the error code. */
    private static final int KIND_FLAGS = 0xF80F;

    private static final int SUCCESSFUL_RESPONSE = 0x8000;
    private static final int INTERNET = 1;
    private static final int A = 1;
    private static final int CNAME = 5;
    private static final int AAAA = 28;
    private static final int SVCB = 64;
    private static final int HTTPS = 65;
    private static final int ECH_PARAMETER = 5;
    private static final int ECH_VERSION = 0xFE0D;
    private static final int POINTER = 0xC0;
    private static final int MAX_NAME_STEPS = 160;
    private static final int MAX_NAME_LENGTH = 255;
    private static final int MAX_ALIASES = 32;

    /** Null for any other message, and for one without answers. */
    static @Nullable DnsResponse parse(byte[] message) {
        Cursor in = new Cursor(message, 0, message.length);
        in.skip(2);
        if ((in.u16() & KIND_FLAGS) != SUCCESSFUL_RESPONSE || in.u16() != 1) {
            return null;
        }
        int answers = in.u16();
        if (answers == 0) {
            return null;
        }
        in.skip(4);
        String question = name(in, message);
        in.skip(4);
        Map<String, Alias> aliases = new HashMap<>();
        Map<String, List<Resolved>> addresses = new HashMap<>();
        List<String> publicNames = new ArrayList<>();
        for (int i = 0; i < answers; i++) {
            String owner = name(in, message);
            int type = in.u16();
            int recordClass = in.u16();
            // A TTL with its top bit set means 0 (RFC 2181).
            long ttl = Math.max(0, (int) in.number(4));
            Cursor data = in.slice(in.u16());
            if (in.overran()) {
                break;
            }
            if (recordClass != INTERNET) {
                continue;
            }
            if ((type == A && data.remaining() == 4) || (type == AAAA && data.remaining() == 16)) {
                addresses
                        .computeIfAbsent(owner, _ -> new ArrayList<>())
                        .add(new Resolved(Address.of(data.bytes(data.remaining())), ttl));
            } else if (type == CNAME) {
                aliases.put(owner, new Alias(name(data, message), ttl));
            } else if (type == SVCB || type == HTTPS) {
                readService(data, message, publicNames);
            }
        }
        return new DnsResponse(question, follow(question, aliases, addresses), publicNames, !in.overran());
    }

    private static List<Resolved> follow(
            String question, Map<String, Alias> aliases, Map<String, List<Resolved>> addresses) {
        List<Resolved> reached = new ArrayList<>();
        String name = question;
        long ttl = Long.MAX_VALUE;
        for (int step = 0; step <= MAX_ALIASES; step++) {
            for (Resolved each : addresses.getOrDefault(name, List.of())) {
                reached.add(new Resolved(each.address, Math.min(ttl, each.ttlSeconds)));
            }
            Alias alias = aliases.remove(name);
            if (alias == null) {
                break;
            }
            name = alias.target;
            ttl = Math.min(ttl, alias.ttlSeconds);
        }
        return reached;
    }

    private static void readService(Cursor data, byte[] message, List<String> publicNames) {
        data.skip(2); // priority
        name(data, message);
        while (data.remaining() > 0) {
            int key = data.u16();
            Cursor value = data.slice(data.u16());
            if (key == ECH_PARAMETER) {
                readEchConfigs(value.slice(value.u16()), publicNames);
            }
        }
    }

    private static void readEchConfigs(Cursor configs, List<String> publicNames) {
        while (configs.remaining() > 0) {
            int version = configs.u16();
            Cursor config = configs.slice(configs.u16());
            config.skip(3); // config id and KEM
            config.skip(config.u16()); // public key
            config.skip(config.u16()); // cipher suites
            config.skip(1); // longest name
            String name = config.text(config.u8());
            if (version == ECH_VERSION && !config.overran()) {
                publicNames.add(name);
            }
        }
    }

    /** A name that loops, is too long or has a dot within a label comes out as no valid host name. */
    private static String name(Cursor start, byte[] message) {
        StringBuilder name = new StringBuilder();
        Cursor in = start;
        for (int step = 0; step < MAX_NAME_STEPS && name.length() <= MAX_NAME_LENGTH; step++) {
            int length = in.u8();
            if (length >= POINTER) {
                int target = (length - POINTER) << 8 | in.u8();
                in = new Cursor(message, Math.min(target, message.length), message.length);
            } else if (length > 0) {
                name.append(in.text(length).replace('.', '?')).append('.');
            } else if (in.overran()) {
                break;
            } else {
                return Ascii.toLowerCase(name);
            }
        }
        return "?";
    }
}
