package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Frame;

/** Turns whichever time fields a template has into a start and a duration. */
final class FlowTimes {
    static final long MICROSECOND = 1000;
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000_000_000;

    /** From 1900, where NTP's time starts, to 1970. */
    private static final long NTP_EPOCH_SECONDS = 2_208_988_800L;

    private static final long UNKNOWN = 0;

    private FlowTimes() {}

    /** A record that gives no time ends at its export. */
    static void fill(FlowRecord flow, Template template, Message message, UptimeGuess guess, Definitions known) {
        Layout record = template.layout;
        boolean byUptime = template.start == Element.START_UPTIME || template.end == Element.END_UPTIME;
        int uptimeMs = byUptime && message.version == Wire.IPFIX
                ? ipfixUptimeMs(record, message, guess, known)
                : message.uptimeMs;
        long startNs = instant(record, template.start, message.exportNs, uptimeMs);
        long endNs = instant(record, template.end, message.exportNs, uptimeMs);
        if (startNs == UNKNOWN || endNs == UNKNOWN) {
            long durationNs = (record.get(template.duration) & 0xFFFF_FFFFL)
                    * (template.duration == Element.DURATION_MICROS ? MICROSECOND : MILLISECOND);
            if (startNs == UNKNOWN) {
                endNs = endNs == UNKNOWN ? message.exportNs : endNs;
                startNs = endNs - durationNs;
            } else {
                endNs = startNs + durationNs;
            }
        }
        flow.startNs = Math.min(Math.max(startNs, 0), Frame.MAX_TIMESTAMP_NS);
        flow.durationNs = Math.max(Math.min(endNs, Frame.MAX_TIMESTAMP_NS) - flow.startNs, 0);
    }

    private static int ipfixUptimeMs(Layout record, Message message, UptimeGuess guess, Definitions known) {
        long exportMs = message.exportNs / MILLISECOND;
        long bootMs = record.has(Element.BOOT_MILLIS) ? record.get(Element.BOOT_MILLIS) : known.bootMs();
        Element latest = record.has(Element.END_UPTIME) ? Element.END_UPTIME : Element.START_UPTIME;
        return bootMs != 0 ? (int) (exportMs - bootMs) : guess.at(exportMs, (int) record.get(latest));
    }

    private static long instant(Layout record, Element element, long exportNs, int uptimeMs) {
        long value = record.get(element);
        return switch (element) {
            // The difference is right across the wrap of the uptime, every 49.7 days.
            case START_UPTIME, END_UPTIME -> exportNs - (uptimeMs - (int) value) * MILLISECOND;
            case START_MILLIS, END_MILLIS, OBSERVED_MILLIS -> scaled(value, MILLISECOND);
            case START_SECONDS, END_SECONDS, OBSERVED_SECONDS -> scaled(value, SECOND);
            case START_MICROS_AGO, END_MICROS_AGO -> exportNs - (value & 0xFFFF_FFFFL) * MICROSECOND;
            case START_MICROS, END_MICROS, START_NANOS, END_NANOS -> value == 0 ? UNKNOWN : ofNtp(value);
            default -> UNKNOWN;
        };
    }

    private static long scaled(long value, long unitNs) {
        return value < 0 || value > Frame.MAX_TIMESTAMP_NS / unitNs ? UNKNOWN : value * unitNs;
    }

    /** NTP's seconds wrap in 2036. */
    private static long ofNtp(long value) {
        long seconds = ((value >>> 32) - NTP_EPOCH_SECONDS) & 0xFFFF_FFFFL;
        return seconds * SECOND + (((value & 0xFFFF_FFFFL) * SECOND + (1L << 31)) >>> 32);
    }
}
