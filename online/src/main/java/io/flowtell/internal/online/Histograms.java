package io.flowtell.internal.online;

import static io.flowtell.internal.online.Pool.NONE;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * What one tree's leaves know of their features. A leaf's table has, for each feature that it watches, up to 16 bins: disjoint
 * ranges of {@link RowKeys keys}, in order. A value outside them all gets a bin of its own, for which the lightest two
 * neighbours are joined. So counts are exact, a common value tends to keep its own bin, and no distribution is assumed.
 *
 * <p>Each label that the leaf has seen has a sheet of counts, by feature and slot. A bin names its slot, so that sheets need no
 * shifting when bins do.
 */
final class Histograms {
    static final int BINS = 16;

    /** A table never holds this much. */
    static final int MAX_WEIGHT = 1 << 14;

    // A table, followed by one column for each watched feature.
    static final int FIRST_SHEET = 0;
    static final int TOTAL = 1;
    private static final int NEXT_ATTEMPT = 2;
    private static final int COLUMNS = 3;

    // A column, followed by its bins.
    static final int FEATURE = 0;
    static final int BIN_COUNT = 1;
    static final int FIRST_BIN = 2;

    // A bin.
    static final int LOW = 0;
    static final int HIGH = 1;
    static final int SLOT = 2;
    static final int WEIGHT = 3;
    static final int BIN_INTS = 4;

    // A sheet. Its TOTAL is where a table's is.
    static final int NEXT_SHEET = 0;
    static final int LABEL = 2;
    static final int COUNTS = 3;

    private static final int COLUMN_INTS = FIRST_BIN + BINS * BIN_INTS;
    private static final int PERCENT_FOR_TABLES = 35;
    private static final int PERCENT_FOR_SHEETS = 40;
    private static final int LEAST_TABLES = 4;

    final Pool tables;
    final Pool sheets;

    private final Growth growth;

    /** Refuses a budget in which too few tables would fit for a tree to grow. */
    Histograms(Growth growth) {
        this.growth = growth;
        int tableInts = COLUMNS + growth.watched() * COLUMN_INTS;
        int sheetInts = COUNTS + growth.watched() * BINS;
        tables = new Pool(tableInts, growth.fitting(PERCENT_FOR_TABLES, tableInts));
        sheets = new Pool(sheetInts, growth.fitting(PERCENT_FOR_SHEETS, sheetInts));
        if (tables.room() < LEAST_TABLES) {
            throw new IllegalArgumentException(
                    "so many trees of " + growth.features() + " features do not fit in a learner's "
                            + (LearnerSettings.MAX_BYTES >> 20) + " MB; use fewer trees or features");
        }
    }

    static int column(int table, int index) {
        return table + COLUMNS + index * COLUMN_INTS;
    }

    /** An empty table, or none if there is no room. Its features are drawn by Floyd's method. */
    int open(Dice dice) {
        if (tables.room() == 0 || sheets.room() == 0) {
            return NONE;
        }
        int table = tables.take();
        tables.cells[table + NEXT_ATTEMPT] = growth.grace();
        int spare = growth.features() - growth.watched();
        for (int index = 0; index < growth.watched(); index++) {
            int drawn = spare == 0 ? index : dice.below(spare + index + 1);
            tables.cells[column(table, index) + FEATURE] =
                    spare > 0 && watches(table, index, drawn) ? spare + index : drawn;
        }
        return table;
    }

    void close(int table) {
        for (int sheet = tables.cells[table + FIRST_SHEET]; sheet != NONE; ) {
            int next = sheets.cells[sheet + NEXT_SHEET];
            sheets.release(sheet);
            sheet = next;
        }
        tables.release(table);
    }

    /** Returns false, and counts nothing, if the label is new to the table and there is no room for it. */
    boolean add(int table, int[] keys, int label, int weight) {
        int sheet = sheetOf(table, label);
        if (sheet == NONE) {
            if (sheets.room() == 0) {
                return false;
            }
            sheet = addSheet(table, label);
        }
        int[] cells = tables.cells;
        int[] counts = sheets.cells;
        cells[table + TOTAL] += weight;
        counts[sheet + TOTAL] += weight;
        for (int index = 0; index < growth.watched(); index++) {
            int column = column(table, index);
            int bin = binOf(table, index, keys[cells[column + FEATURE]]);
            cells[bin + WEIGHT] += weight;
            counts[sheet + COUNTS + index * BINS + cells[bin + SLOT]] += weight;
        }
        return true;
    }

    /** Whether it is time to look for a split. Attempts thin out as the table fills, since each row then changes less. */
    boolean takeAttempt(int table) {
        int total = tables.cells[table + TOTAL];
        if (total < tables.cells[table + NEXT_ATTEMPT]) {
            return false;
        }
        tables.cells[table + NEXT_ATTEMPT] = total + Math.max(growth.grace(), total / 8);
        return true;
    }

    /** Whether another row might not fit. */
    boolean isSpent(int table) {
        return tables.cells[table + TOTAL] >= MAX_WEIGHT - Byte.MAX_VALUE;
    }

    int sheetOf(int table, int label) {
        int[] counts = sheets.cells;
        int sheet = tables.cells[table + FIRST_SHEET];
        while (sheet != NONE && counts[sheet + LABEL] != label) {
            sheet = counts[sheet + NEXT_SHEET];
        }
        return sheet;
    }

    /** Leaves out what can be summed again, and numbers slots in the order of the bins. */
    void write(int table, DataOutputStream out) throws IOException {
        int[] cells = tables.cells;
        out.writeInt(cells[table + NEXT_ATTEMPT]);
        for (int index = 0; index < growth.watched(); index++) {
            int column = column(table, index);
            out.writeInt(cells[column + FEATURE]);
            out.writeInt(cells[column + BIN_COUNT]);
            for (int bin = column + FIRST_BIN; bin < endOfBins(column); bin += BIN_INTS) {
                out.writeInt(cells[bin + LOW]);
                out.writeInt(cells[bin + HIGH]);
            }
        }
        writeSheets(table, cells[table + FIRST_SHEET], out);
        out.writeBoolean(false);
    }

    int read(ByteBuffer in) {
        int table = tables.take();
        tables.cells[table + NEXT_ATTEMPT] = Checked.readInt(in, 1, 2 * MAX_WEIGHT);
        for (int index = 0; index < growth.watched(); index++) {
            readColumn(column(table, index), in);
        }
        while (Checked.readFlag(in)) {
            readSheet(table, in);
        }
        return table;
    }

    int endOfBins(int column) {
        return column + FIRST_BIN + tables.cells[column + BIN_COUNT] * BIN_INTS;
    }

    private boolean watches(int table, int columns, int feature) {
        for (int index = 0; index < columns; index++) {
            if (tables.cells[column(table, index) + FEATURE] == feature) {
                return true;
            }
        }
        return false;
    }

    private int addSheet(int table, int label) {
        int sheet = sheets.take();
        sheets.cells[sheet + LABEL] = label;
        sheets.cells[sheet + NEXT_SHEET] = tables.cells[table + FIRST_SHEET];
        tables.cells[table + FIRST_SHEET] = sheet;
        return sheet;
    }

    private int binOf(int table, int index, int key) {
        int[] cells = tables.cells;
        int column = column(table, index);
        int count = cells[column + BIN_COUNT];
        int bin = column + FIRST_BIN;
        // The last bin that begins at or below the key, or else the first, found without a branch on the key.
        for (int left = count; left > 1; ) {
            int half = left >> 1;
            int step = half * BIN_INTS;
            bin += step & (int) ((cells[bin + step + LOW] - 1L - key) >> 63);
            left -= half;
        }
        if (count == 0 || key < cells[bin + LOW]) {
            return insert(table, index, bin, key);
        }
        return key <= cells[bin + HIGH] ? bin : insert(table, index, bin + BIN_INTS, key);
    }

    /** Finds a bin for a key that lies before the bin at a place, and after the one before that. */
    private int insert(int table, int index, int place, int key) {
        int[] cells = tables.cells;
        int column = column(table, index);
        int slot = cells[column + BIN_COUNT];
        int vacant = endOfBins(column);
        if (slot < BINS) {
            cells[column + BIN_COUNT]++;
        } else {
            vacant = secondOfLightestPair(column, place);
            slot = cells[vacant + SLOT];
            joinToPrevious(table, index, vacant);
        }
        int bin = vacant < place ? place - BIN_INTS : place;
        if (vacant < place) {
            System.arraycopy(cells, vacant + BIN_INTS, cells, vacant, bin - vacant);
        } else {
            System.arraycopy(cells, place, cells, place + BIN_INTS, vacant - place);
        }
        cells[bin + LOW] = key;
        cells[bin + HIGH] = key;
        cells[bin + SLOT] = slot;
        cells[bin + WEIGHT] = 0;
        return bin;
    }

    /** The two bins around a place are not a pair, since joining them would swallow it. */
    private int secondOfLightestPair(int column, int place) {
        int[] cells = tables.cells;
        int least = Integer.MAX_VALUE;
        for (int offset = BIN_INTS; offset < BINS * BIN_INTS; offset += BIN_INTS) {
            int bin = column + FIRST_BIN + offset;
            int weight = cells[bin - BIN_INTS + WEIGHT] + cells[bin + WEIGHT];
            least = Math.min(least, bin == place ? Integer.MAX_VALUE : weight * (BINS * BIN_INTS) + offset);
        }
        return column + FIRST_BIN + least % (BINS * BIN_INTS);
    }

    private void joinToPrevious(int table, int index, int bin) {
        int[] cells = tables.cells;
        int[] counts = sheets.cells;
        int previous = bin - BIN_INTS;
        cells[previous + HIGH] = cells[bin + HIGH];
        cells[previous + WEIGHT] += cells[bin + WEIGHT];
        int from = COUNTS + index * BINS + cells[bin + SLOT];
        int to = COUNTS + index * BINS + cells[previous + SLOT];
        for (int sheet = cells[table + FIRST_SHEET]; sheet != NONE; sheet = counts[sheet + NEXT_SHEET]) {
            counts[sheet + to] += counts[sheet + from];
            counts[sheet + from] = 0;
        }
    }

    /** Last first, since reading puts each in front. */
    private void writeSheets(int table, int sheet, DataOutputStream out) throws IOException {
        if (sheet == NONE) {
            return;
        }
        writeSheets(table, sheets.cells[sheet + NEXT_SHEET], out);
        out.writeBoolean(true);
        out.writeInt(sheets.cells[sheet + LABEL]);
        out.writeInt(sheets.cells[sheet + TOTAL]);
        for (int index = 0; index < growth.watched(); index++) {
            int column = column(table, index);
            for (int bin = column + FIRST_BIN; bin < endOfBins(column); bin += BIN_INTS) {
                out.writeChar(sheets.cells[sheet + COUNTS + index * BINS + tables.cells[bin + SLOT]]);
            }
        }
    }

    private void readColumn(int column, ByteBuffer in) {
        int[] cells = tables.cells;
        cells[column + FEATURE] = Checked.readInt(in, 0, growth.features() - 1);
        cells[column + BIN_COUNT] = Checked.readInt(in, 0, BINS);
        int least = RowKeys.LEAST;
        for (int slot = 0; slot < cells[column + BIN_COUNT]; slot++) {
            int bin = column + FIRST_BIN + slot * BIN_INTS;
            cells[bin + LOW] = Checked.readInt(in, least, RowKeys.MOST);
            cells[bin + HIGH] = Checked.readInt(in, cells[bin + LOW], RowKeys.MOST);
            cells[bin + SLOT] = slot;
            least = cells[bin + HIGH] + 1;
        }
    }

    private void readSheet(int table, ByteBuffer in) {
        int label = Checked.readLabel(in);
        Checked.require(sheetOf(table, label) == NONE);
        int sheet = addSheet(table, label);
        int[] cells = tables.cells;
        int total = Checked.readInt(in, 1, MAX_WEIGHT);
        sheets.cells[sheet + TOTAL] = total;
        cells[table + TOTAL] += total;
        Checked.require(!isSpent(table));
        for (int index = 0; index < growth.watched(); index++) {
            int column = column(table, index);
            int sum = 0;
            for (int bin = column + FIRST_BIN; bin < endOfBins(column); bin += BIN_INTS) {
                int count = in.getChar();
                sheets.cells[sheet + COUNTS + index * BINS + cells[bin + SLOT]] = count;
                cells[bin + WEIGHT] += count;
                sum += count;
            }
            Checked.require(sum == total);
        }
    }
}
