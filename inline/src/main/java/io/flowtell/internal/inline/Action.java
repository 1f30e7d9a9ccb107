package io.flowtell.internal.inline;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a policy can do to a flow's packets. */
public enum Action {
    DSCP,
    MARK,
    CLASS,
    DROP;

    private static final int MAX_DSCP = 63;
    private static final Pattern CLASS_ID = Pattern.compile("(\\p{XDigit}{1,4}):(\\p{XDigit}{1,4})");

    /** As policies and reports spell it. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /**
     * The iptables target for a policy's value. It is made of numbers that were parsed, never of the user's text.
     *
     * @throws IllegalArgumentException if the value does not suit the action, with the cause and the remedy
     */
    String target(String value) {
        String plain = value.toLowerCase(Locale.ROOT).replaceAll("\\h*([/:])\\h*", "$1");
        try {
            return switch (this) {
                case DSCP -> "DSCP --set-dscp " + dscp(plain);
                case MARK -> "MARK --set-xmark " + mark(plain);
                case CLASS -> "CLASSIFY --set-class " + classId(plain);
                case DROP -> {
                    require(plain.isEmpty());
                    yield "DROP";
                }
            };
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(word() + " takes " + expected() + ", not '" + value + "'", e);
        }
    }

    /** 32 bits, in decimal or after {@code 0x}. A spreadsheet may add {@code .0}. */
    static int number(String text) {
        return text.regionMatches(true, 0, "0x", 0, 2)
                ? Integer.parseUnsignedInt(text.substring(2), 16)
                : Integer.parseUnsignedInt(text.replaceFirst("[.,]0{1,2}$", ""));
    }

    private String expected() {
        return switch (this) {
            case DSCP -> "a number up to 63 or a name such as EF, AF41 or CS1";
            case MARK -> "a number, or a number within a mask such as 0x10/0xff";
            case CLASS -> "major:minor as tc writes it, such as 1:10";
            case DROP -> "no value (its least confidence goes under min_confidence)";
        };
    }

    /** The names are those of RFC 2474, 2597, 3246, 5865 and 8622. */
    private static int dscp(String text) {
        if (text.matches("cs[0-7]")) {
            return 8 * (text.charAt(2) - '0');
        }
        if (text.matches("af[1-4][1-3]")) {
            return 8 * (text.charAt(2) - '0') + 2 * (text.charAt(3) - '0');
        }
        int dscp = switch (text) {
            case "be", "df" -> 0;
            case "le" -> 1;
            case "va" -> 44;
            case "ef" -> 46;
            default -> number(text);
        };
        require(dscp >= 0 && dscp <= MAX_DSCP);
        return dscp;
    }

    private static String mark(String text) {
        String[] parts = text.split("/", 2);
        int value = number(parts[0]);
        int mask = parts.length == 1 ? -1 : number(parts[1]);
        require(mask != 0 && (value & ~mask) == 0);
        return MarkMask.match(value, mask);
    }

    private static String classId(String text) {
        Matcher id = CLASS_ID.matcher(text);
        require(id.matches());
        return "%x:%x".formatted(Integer.parseInt(id.group(1), 16), Integer.parseInt(id.group(2), 16));
    }

    private static void require(boolean condition) {
        if (!condition) {
            throw new IllegalArgumentException();
        }
    }
}
