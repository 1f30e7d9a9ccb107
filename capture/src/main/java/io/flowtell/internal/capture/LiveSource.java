package io.flowtell.internal.capture;

/**
 * A source whose packets come at their own pace. While none comes, it tells its handler of the silence every few
 * milliseconds.
 */
public interface LiveSource extends PacketSource {
    /** Makes the stream end soon, after the packets that have already come. Any thread may call it. */
    void stop();

    /** Why no packets can come at present; empty if they can. Any thread may ask. */
    default String trouble() {
        return "";
    }
}
