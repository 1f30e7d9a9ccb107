package io.flowtell.internal.netflow;

import static io.flowtell.internal.netflow.Wire.u16;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.PacketHandler;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Reads sets of templates.
 *
 * <pre>
 * template        0 id   2 fields                             4 the fields
 * v9 options      0 id   2 bytes of scopes   4 other bytes    6 the fields
 * IPFIX options   0 id   2 fields            4 scopes         6 the fields
 * field           0 element   2 length   4 enterprise (IPFIX only, if the element's top bit is set)
 * </pre>
 */
final class TemplateReader {
    static final int MAX_VARIABLE_FIELDS = 128;

    private static final int FIELD_BYTES = 4;
    private static final int V9_INTERFACE_SCOPE = 2;
    private static final int MALFORMED = -1;

    private final UnsafeBuffer bytes;
    private final PacketHandler handler;

    TemplateReader(UnsafeBuffer bytes, PacketHandler handler) {
        this.bytes = bytes;
        this.handler = handler;
    }

    /** Returns false if the set is malformed; the templates before the fault are kept. */
    boolean read(int start, int end, boolean ipfix, boolean options, Definitions known) {
        int at = start;
        while (at != MALFORMED && !Wire.isPadding(bytes, at, end)) {
            at = at + FIELD_BYTES > end ? end : readOne(at, end, ipfix, options, known);
        }
        return at != MALFORMED;
    }

    private int readOne(int start, int limit, boolean ipfix, boolean options, Definitions known) {
        int id = u16(bytes, start);
        int fields = u16(bytes, start + 2);
        if (ipfix && fields == 0) {
            return withdraw(id, options, known) ? start + FIELD_BYTES : MALFORMED;
        }
        int first = start + (options ? 6 : 4);
        if (id < Wire.FIRST_DATA_SET || first > limit) {
            return MALFORMED;
        }
        int v9Scopes = 0;
        if (options && !ipfix) {
            v9Scopes = fields / FIELD_BYTES;
            fields = v9Scopes + u16(bytes, start + 4) / FIELD_BYTES;
        }
        int end = first;
        for (int field = 0; field < fields && end <= limit; field++) {
            end += end + FIELD_BYTES <= limit && isEnterprise(end, ipfix) ? 2 * FIELD_BYTES : FIELD_BYTES;
        }
        if (end > limit) {
            return MALFORMED;
        }
        long digest = digest(start, end, options);
        Template template = known.template(id);
        if (template == null || template.digest != digest) {
            template = new Template(compile(first, end, ipfix, v9Scopes), options, digest);
            if (template.layout.leastBytes() == 0) {
                known.withdraw(id);
                return MALFORMED;
            }
            handler.onExport(ExportCounter.TEMPLATES, 1);
        }
        if (template.layout.variableFields() > MAX_VARIABLE_FIELDS || !known.define(id, template)) {
            // An earlier template of this id would misread what follows.
            known.withdraw(id);
            handler.onExport(ExportCounter.REFUSED_DEFINITIONS, 1);
        }
        return end;
    }

    /** The id of the set itself stands for all templates of its kind. */
    private static boolean withdraw(int id, boolean options, Definitions known) {
        if (id == Wire.IPFIX_TEMPLATE_SET + (options ? 1 : 0)) {
            known.withdrawAll(options);
            return true;
        }
        known.withdraw(id);
        return id >= Wire.FIRST_DATA_SET;
    }

    private Layout compile(int start, int end, boolean ipfix, int v9Scopes) {
        Layout layout = new Layout();
        for (int at = start, field = 0; at < end; at += FIELD_BYTES, field++) {
            int number = u16(bytes, at);
            int length = u16(bytes, at + 2);
            if (field < v9Scopes) {
                // These have numbers of their own.
                number = (number == V9_INTERFACE_SCOPE ? Element.INPUT_INTERFACE : Element.NONE).number;
            } else if (isEnterprise(at, ipfix)) {
                at += FIELD_BYTES;
                number = Wire.i32(bytes, at) == Wire.REVERSE_ENTERPRISE
                        ? Wire.REVERSE | (number & ~Wire.ENTERPRISE_BIT)
                        : Element.NONE.number;
            }
            layout.add(Element.of(number, length), length);
        }
        return layout;
    }

    private boolean isEnterprise(int field, boolean ipfix) {
        return ipfix && (u16(bytes, field) & Wire.ENTERPRISE_BIT) != 0;
    }

    private long digest(int start, int end, boolean options) {
        long digest = options ? 1 : 2;
        for (int at = start; at < end; at += Character.BYTES) {
            digest = Long.rotateLeft((digest ^ u16(bytes, at)) * 0x9E3779B97F4A7C15L, 29);
        }
        return digest;
    }
}
