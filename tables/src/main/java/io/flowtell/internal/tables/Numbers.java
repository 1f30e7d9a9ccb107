package io.flowtell.internal.tables;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import java.util.regex.Pattern;

/** Reads one table's numbers. Whether 1,234 and 1.234 have a decimal mark follows from the table's other numbers. */
final class Numbers {
    private static final Pattern MISSING = Pattern.compile(
            "|[?-]|[-+]?(nan|inf|infinity|\u221E)|#?n/a|na|null|none|#div/0!|#num!", Pattern.CASE_INSENSITIVE);
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", ".");
    private static final Pattern GROUPING = Pattern.compile("[\\h'\u2019]");

    private final boolean semicolons;
    private final CellCache<Double> unusual = new CellCache<>(this::parse);
    private boolean seenPoint;
    private boolean seenComma;

    Numbers(char separator) {
        semicolons = separator == ';';
    }

    static boolean isMissing(String cell) {
        return MISSING.matcher(cell).matches();
    }

    static boolean looksNumeric(String cell) {
        return WITH_POINT.matcher(cell).matches() || WITH_COMMA.matcher(cell).matches();
    }

    /** Takes a cell of a numeric column as evidence, before any is read. */
    void learn(String cell) {
        if (cell.indexOf(',') >= 0 || (!seenPoint && cell.indexOf('.') >= 0)) {
            boolean point = WITH_POINT.matcher(cell).matches();
            boolean comma = WITH_COMMA.matcher(cell).matches();
            seenPoint |= point && !comma;
            seenComma |= comma && !point;
        }
    }

    /**
     * NaN if it is missing.
     *
     * @throws IllegalArgumentException with what to tell the user, to follow the cell's text
     */
    double read(Cells cells, int cell) {
        char[] chars = cells.chars();
        int start = cells.start(cell);
        int length = cells.length(cell);
        boolean plain = length > 0;
        for (int i = start; i < start + length; i++) {
            char sign = chars[i];
            plain &= (sign >= '0' && sign <= '9')
                    || (sign == '.' && !seenComma)
                    || sign == '-'
                    || sign == 'E'
                    || sign == 'e'
                    || sign == '+';
        }
        if (plain && Character.isDigit(chars[start + length - 1])) {
            try {
                return JavaDoubleParser.parseDouble(chars, start, length);
            } catch (NumberFormatException e) {
                return parse(cells.text(cell));
            }
        }
        return unusual.get(cells, cell);
    }

    private double parse(String cell) {
        if (isMissing(cell)) {
            return Double.NaN;
        }
        boolean point = WITH_POINT.matcher(cell).matches();
        boolean comma = WITH_COMMA.matcher(cell).matches();
        if (!point && !comma) {
            throw new IllegalArgumentException("is not a number; correct it, or leave the cell empty");
        }
        if (point && comma) {
            if (seenPoint != seenComma) {
                comma = seenComma;
            } else if (cell.contains(",") && !semicolons) {
                throw new IllegalArgumentException(
                        "may have a decimal comma or thousands; write decimals with a point, and no marks between thousands");
            } else {
                comma = cell.contains(",");
            }
        }
        String digits = GROUPING.matcher(cell).replaceAll("").replace('\u2212', '-');
        return JavaDoubleParser.parseDouble(
                comma ? digits.replace(".", "").replace(',', '.') : digits.replace(",", ""));
    }

    private static Pattern spelling(String decimal, String thousands) {
        return Pattern.compile("[-+\u2212]?(?:(?:\\d++|[1-9]\\d{0,2}(?:[" + thousands + "\\h'\u2019]\\d{3}){1,6})(?:"
                + decimal + "\\d*+)?|" + decimal + "\\d++)(?:[eE][-+]?\\d++)?");
    }
}
