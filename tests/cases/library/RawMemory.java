// sun.misc.Unsafe on fields, arrays and host memory, and direct buffers up to and past their limit.
// javac: -XDignore.symbol.file -Xlint:-removal,-deprecation
// java: -XX:MaxDirectMemorySize=4m
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import sun.misc.Unsafe;

public class RawMemory {
    static String label = "before";
    long total = 5;

    public static void main(String[] args) throws Exception {
        Field instance = Unsafe.class.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Unsafe unsafe = (Unsafe) instance.get(null);

        RawMemory bare = (RawMemory) unsafe.allocateInstance(RawMemory.class);
        long total = unsafe.objectFieldOffset(RawMemory.class.getDeclaredField("total"));
        System.out.println(unsafe.getAndAddLong(bare, total, 3) + " " + unsafe.compareAndSwapLong(bare, total, 3, 9) + " " + bare.total);
        Field field = RawMemory.class.getDeclaredField("label");
        unsafe.putObject(unsafe.staticFieldBase(field), unsafe.staticFieldOffset(field), "after");
        System.out.println(label);
        for (Class<?> type : List.of(Runnable.class, Number.class, int[].class, Class.class)) {
            try {
                unsafe.allocateInstance(type);
            } catch (Exception e) {
                System.out.println(type.getSimpleName() + ": " + e.getClass().getSimpleName());
            }
        }

        long block = unsafe.allocateMemory(8);
        unsafe.setMemory(block, 8, (byte) 1);
        block = unsafe.reallocateMemory(block, 1 << 20);
        unsafe.putShort(block + 1, (short) 0x0302);
        byte[] bytes = new byte[6];
        unsafe.copyMemory(null, block, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET + 1, 4);
        unsafe.freeMemory(block);
        System.out.println(Arrays.toString(bytes) + " " + unsafe.addressSize() + " " + unsafe.arrayIndexScale(double[].class));

        ByteBuffer swapped = ByteBuffer.allocateDirect(64).order(ByteOrder.BIG_ENDIAN);
        swapped.asIntBuffer().put(new int[] {1, 2, 3, 4, 5, 6, 7, 0x01020304});
        System.out.println(Long.toHexString(swapped.getLong(24)));
        for (int i = 0; i < 20; i++) ByteBuffer.allocateDirect(1 << 20).put(0, (byte) 1);
        System.out.println("dropped buffers were freed");
        List<ByteBuffer> kept = new ArrayList<>();
        try {
            while (true) kept.add(ByteBuffer.allocateDirect(1 << 20));
        } catch (OutOfMemoryError e) {
            System.out.println("limit reached after " + kept.size());
        }
        unsafe.invokeCleaner(kept.get(0));
        System.out.println(ByteBuffer.allocateDirect(1 << 20).capacity());
    }
}
