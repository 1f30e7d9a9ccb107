package io.flowtell.internal.tables;

import java.io.IOException;
import java.io.Reader;
import java.util.List;

/** How one file writes its header and rows. */
interface Syntax {
    /** Splits text into rows. */
    interface Rows {
        /** Overwrites the cells. False at the end. */
        boolean next() throws IOException;
    }

    /** Reads the header, and leaves the text at the first row. */
    static Syntax of(TableText text) throws IOException {
        return ArffSyntax.isArff(text) ? new ArffSyntax(text) : new CsvSyntax(text);
    }

    List<String> headings();

    /** Whether the header says that the column holds numbers. */
    boolean declaresNumeric(int column);

    char separator();

    /** Of the text that follows the header. */
    Rows rows(Reader body, Cells cells);
}
