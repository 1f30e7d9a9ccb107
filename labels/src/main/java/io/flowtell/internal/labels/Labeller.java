package io.flowtell.internal.labels;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Flow;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says what the flows of captures truly are, for training and evaluation. One thread uses it: the tap sees a packet first,
 * and its flow is asked about at some later time, which must not change the answer.
 */
public interface Labeller {
    /** What must see the packets; null if no payload is read. Asked once. */
    default @Nullable PacketTap tap() {
        return null;
    }

    /** Every flow of the capture before has been asked about, and this one's packets come next. */
    void beginCapture(CaptureInput capture) throws IOException;

    /** Asked once for each flow, when its first record ends; for a model of statistics, also for each later record. Null if it has no label. */
    @Nullable
    Label labelOf(Flow flow);

    /** After the last capture: a line for each thing that the user should know. */
    default List<String> warnings() {
        return List.of();
    }
}
