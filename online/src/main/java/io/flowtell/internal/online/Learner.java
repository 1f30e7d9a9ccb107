package io.flowtell.internal.online;

import java.nio.ByteBuffer;

/** What {@link LearnerSettings} needs of every learner. */
interface Learner extends OnlineLearner {
    /** Takes on the state that {@link #write} wrote. Only for one that has learnt nothing. */
    void read(ByteBuffer in);

    /** About what it takes of the heap now. */
    long bytes();
}
