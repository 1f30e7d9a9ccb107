package io.flowtell.internal.kafka;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.flowtell.internal.pipeline.CommunityId;
import io.flowtell.internal.pipeline.VerdictFormat;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts JSON rows into messages, whose keys are the rows' Community IDs. */
final class VerdictMessages {
    private static final byte[] BEFORE_ID = "\"community_id\":\"".getBytes(US_ASCII);

    private VerdictMessages() {}

    /** @param rows is given whole rows, to keep */
    static VerdictSink newWriter(VerdictNames names, boolean atEnd, Consumer<byte[]> rows) {
        return VerdictFormat.JSONL.newWriter(names, atEnd, text -> {
            byte[] copy = new byte[text.remaining()];
            text.get(copy);
            rows.accept(copy);
        });
    }

    static int count(byte[] rows) {
        int count = 0;
        for (byte letter : rows) {
            count += letter == '\n' ? 1 : 0;
        }
        return count;
    }

    static void forEach(byte[] rows, BiConsumer<byte @Nullable [], byte[]> keyAndValue) {
        for (int start = 0, end; start < rows.length; start = end + 1) {
            end = start;
            while (rows[end] != '\n') {
                end++;
            }
            byte[] row = Arrays.copyOfRange(rows, start, end);
            keyAndValue.accept(idOf(row), row);
        }
    }

    /** From the back, where it stands. */
    private static byte @Nullable [] idOf(byte[] row) {
        for (int at = row.length - CommunityId.LENGTH; at >= BEFORE_ID.length; at--) {
            if (Arrays.equals(row, at - BEFORE_ID.length, at, BEFORE_ID, 0, BEFORE_ID.length)) {
                return Arrays.copyOfRange(row, at, at + CommunityId.LENGTH);
            }
        }
        return null;
    }
}
