package io.flowtell.internal.encoder;

import static org.agrona.UnsafeApi.copyMemory;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.agrona.BufferUtil;
import org.agrona.collections.IntArrayList;

/** Keeps flows beyond the call that they are valid for. It grows off-heap as needed, and belongs to one thread. */
public final class FlowCopies {
    private static final int FLOWS_PER_CHUNK = 4096;

    private final List<ByteBuffer> chunks = new ArrayList<>();
    private final IntArrayList lacks = new IntArrayList();
    private final Flow view = new Flow();

    public int size() {
        return lacks.size();
    }

    public void add(Flow flow) {
        if (size() == chunks.size() * FLOWS_PER_CHUNK) {
            chunks.add(ByteBuffer.allocateDirect(FLOWS_PER_CHUNK * Flow.BYTES));
        }
        copyMemory(flow.address(), address(size()), Flow.BYTES);
        lacks.addInt(flow.lacks);
    }

    /** The same view each time, moved to this copy. */
    public Flow get(int index) {
        view.lacks = lacks.getInt(index);
        return view.wrap(address(index));
    }

    public void clear() {
        lacks.clear();
    }

    private long address(int index) {
        return BufferUtil.address(chunks.get(index / FLOWS_PER_CHUNK)) + (long) (index % FLOWS_PER_CHUNK) * Flow.BYTES;
    }
}
