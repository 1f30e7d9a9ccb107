package io.flowtell.internal.inline;

import io.flowtell.internal.capture.NetfilterQueue;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The netfilter queues from the first to the last, among which the kernel shares flows by their addresses. */
public record QueueRange(int first, int last) {
    /** Each has threads and a flow table of its own. */
    private static final int MAX_QUEUES = 64;

    private static final Pattern TEXT = Pattern.compile("(\\d{1,9})(?::(\\d{1,9}))?");

    public QueueRange {
        if (first < 0 || last < first || last > NetfilterQueue.MAX_NUMBER || last - first >= MAX_QUEUES) {
            throw new IllegalArgumentException("queues are numbered from 0 to " + NetfilterQueue.MAX_NUMBER
                    + ", and a range runs upwards over at most " + MAX_QUEUES);
        }
    }

    /** Throws {@link IllegalArgumentException} with a message for the user. */
    public static QueueRange parse(String text) {
        Matcher range = TEXT.matcher(text);
        if (!range.matches()) {
            throw new IllegalArgumentException("'" + text + "' is no queue such as 0, or range such as 0:3");
        }
        int first = Integer.parseInt(range.group(1));
        return new QueueRange(first, range.group(2) == null ? first : Integer.parseInt(range.group(2)));
    }

    @Override
    public String toString() {
        return first == last ? Integer.toString(first) : first + ":" + last;
    }
}
