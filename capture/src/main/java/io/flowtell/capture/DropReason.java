package io.flowtell.capture;

/** Why a packet never reached the decoder. The lower-case names appear in statistics. */
public enum DropReason {
    /** The file ends in the middle of the packet. */
    CUT_FILE
}
