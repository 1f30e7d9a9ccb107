package io.flowtell.internal.tables;

/** Knows the lines that nfdump prints after its flows: a title, a header of its own, and a row of totals. */
public final class NfdumpTrailer {
    static final String NO_FLOWS = "No matching flows";

    private boolean totalsFollow;

    /** Takes the first cell of every row that is not empty, in order. */
    public boolean includes(String firstCell) {
        boolean totals = totalsFollow;
        totalsFollow = firstCell.equals("flows");
        return totals || totalsFollow || firstCell.startsWith("Summary") || firstCell.equals(NO_FLOWS);
    }
}
