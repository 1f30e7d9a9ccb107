package io.flowtell.internal.capture;

/** Why a packet that existed was lost. The lower-case names appear in statistics. */
public enum DropReason {
    /** The file ends in the middle of the packet. */
    CUT_FILE,
    /** It came from a source that cannot wait, while its worker's ring was full. */
    RING_FULL,
    /** The kernel's capture buffer was full. */
    KERNEL,
    /** The interface or its driver had no room for it. */
    INTERFACE,
    /** The netfilter queue was full, so the kernel forwarded the packet unseen. */
    BYPASSED
}
