package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TagDecoder.CUT;
import static io.flowtell.internal.capture.TagDecoder.NOT_IP;

/**
 * Finds the IP header in unencrypted 802.11 data frames. Methods return its offset, or the negative {@link
 * SkipReason#code} of why there is none. Fields are little-endian.
 *
 * <pre>
 * radiotap  2 length   4 bitmaps of the fields present, each saying if another follows   then fields, each aligned
 * 802.11    0 frame control   4 three addresses   24 a fourth, QoS control and HT control, if the frame control says so
 * </pre>
 */
final class WlanDecoder {
    private static final int RADIOTAP_HEADER_BYTES = 8;
    private static final int HAS_TIMER = 0x01;
    private static final int HAS_FLAGS = 0x02;
    private static final int HAS_MORE_BITMAPS = 0x80;
    private static final int PADDED = 0x20;
    private static final int BAD_CHECKSUM = 0x40;

    private static final int HEADER_BYTES = 24;
    private static final int VERSION_TYPE_AND_NO_DATA = 0x004F;
    private static final int DATA = 0x0008;
    private static final int QOS = 0x0080;
    private static final int FOUR_ADDRESSES = 0x0300;
    private static final int PROTECTED = 0x4000;
    private static final int HT_CONTROL = 0x8000;
    private static final int AGGREGATE = 0x80;
    private static final int SUBFRAME_HEADER_BYTES = 14;

    private final TagDecoder tags;

    WlanDecoder(TagDecoder tags) {
        this.tags = tags;
    }

    int radiotap(Frame frame, int start) {
        if (!frame.holds(start + RADIOTAP_HEADER_BYTES)) {
            return CUT;
        }
        int length = frame.u16LittleEndian(start + 2);
        if (!frame.holds(start + length + 2)) {
            return CUT;
        }
        int field = RADIOTAP_HEADER_BYTES;
        while (field < length && (frame.u8(start + field - 1) & HAS_MORE_BITMAPS) != 0) {
            field += 4;
        }
        int present = frame.u8(start + 4);
        if ((present & HAS_TIMER) != 0) {
            field = ((field + 7) & ~7) + Long.BYTES;
        }
        int flags = (present & HAS_FLAGS) != 0 && field < length ? frame.u8(start + field) : 0;
        if (length < RADIOTAP_HEADER_BYTES || (flags & BAD_CHECKSUM) != 0) {
            return SkipReason.MALFORMED.code();
        }
        return body(frame, start + length, frame.u16LittleEndian(start + length), (flags & PADDED) != 0);
    }

    int frame(Frame frame, int start) {
        return frame.holds(start + 2) ? body(frame, start, frame.u16LittleEndian(start), false) : CUT;
    }

    /** Some access points swap the frame control's bytes inside CAPWAP; then it is no data frame as it stands. */
    int tunnelledFrame(Frame frame, int start) {
        int ip = frame(frame, start);
        return ip >= 0 || ip == CUT ? ip : body(frame, start, frame.u16(start), false);
    }

    private int body(Frame frame, int start, int control, boolean padded) {
        if ((control & VERSION_TYPE_AND_NO_DATA) != DATA) {
            return NOT_IP;
        }
        if ((control & PROTECTED) != 0) {
            return SkipReason.ENCRYPTED_LINK.code();
        }
        int length = HEADER_BYTES + ((control & FOUR_ADDRESSES) == FOUR_ADDRESSES ? 6 : 0);
        boolean aggregate = false;
        if ((control & QOS) != 0) {
            if (!frame.holds(start + length + 2)) {
                return CUT;
            }
            aggregate = (frame.u8(start + length) & AGGREGATE) != 0;
            length += (control & HT_CONTROL) != 0 ? 6 : 2;
        }
        int body = start + (padded ? (length + 3) & ~3 : length);
        return tags.follow(frame, TagDecoder.LLC, aggregate ? body + SUBFRAME_HEADER_BYTES : body);
    }
}
