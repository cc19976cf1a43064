package stub.jdk.internal.perf;

import demitasse.Body;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Counters that no other process reads. They live in the heap, where a boot image can save them. */
public final class Perf_ {
    @Body
    ByteBuffer createLong(String name, int variability, int units, long value) {
        ByteBuffer counter = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        return value == 0 ? counter : counter.putLong(0, value);
    }

    @Body
    ByteBuffer createByteArray(String name, int variability, int units, byte[] value, int maxLength) {
        return ByteBuffer.wrap(Arrays.copyOf(value, maxLength));
    }

    @Body
    long highResCounter() {
        return System.nanoTime();
    }

    @Body
    long highResFrequency() {
        return 1_000_000_000;
    }
}
