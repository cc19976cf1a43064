import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;

/** Runs out of whatever its arguments name, twice, and shows that the VM still works after each time. */
public class Exhaustion {
    static final List<Object> KEPT = new LinkedList<>();

    public static void main(String[] args) throws Throwable {
        for (String name : args) {
            String first = attempt(name), second = attempt(name);
            System.out.println(name + ": " + (first.equals(second) ? first : first + ", then " + second));
        }
    }

    static String attempt(String name) throws Throwable {
        Throwable failure;
        try {
            return String.valueOf(Exhaustion.class.getDeclaredMethod(name).invoke(null));
        } catch (InvocationTargetException | OutOfMemoryError e) {
            failure = e;
        } finally {
            release();
        }
        while (failure.getCause() != null) failure = failure.getCause();
        Loader loader = new Loader(null);
        var task = new FutureTask<>(() -> Class.forName(loader.define("Fresh", "java/lang/Object", 0).getName(), true, loader));
        new Thread(task).start();
        task.get();
        // The rest of a message has sizes and paths.
        String message = String.valueOf(failure.getMessage()).replaceAll(".*(Too many open files).*", "$1");
        return failure.getClass().getSimpleName() + (failure.getMessage() == null ? "" : " " + message.split(" \\d|:")[0]);
    }

    static void release() throws Exception {
        while (!KEPT.isEmpty()) {
            Object last = KEPT.remove(KEPT.size() - 1);
            if (last instanceof AutoCloseable resource) resource.close();
            if (last instanceof Thread thread) {
                thread.interrupt();
                thread.join();
            }
        }
    }

    static void hoard(Callable<Object> source) throws Exception {
        while (true) KEPT.add(source.call());
    }

    // The heap.

    static void hugeArray() { KEPT.add(new long[1 << 30]); }

    static void longestArray() { KEPT.add(new byte[Integer.MAX_VALUE]); }

    static void nestedArrays() { KEPT.add(new int[1 << 12][1 << 12][1 << 12]); }

    static void endlessList() {
        for (Object[] list = null; ; ) list = new Object[] {list};
    }

    static void endlessString() {
        for (String text = "x"; ; ) text += text;
    }

    static void internedStrings() throws Exception { hoard(() -> String.valueOf(KEPT.size()).intern()); }

    static void endlessLoaders() throws Exception { hoard(() -> new Loader(null).define("Small", "java/lang/Object", 0)); }

    /** Errors that are kept fill whatever room the VM has set aside for making them. */
    static void keptErrors() {
        Object[] errors = new Object[40];
        for (int i = 0; ; ) {
            try {
                KEPT.add(new long[500]);
            } catch (OutOfMemoryError e) {
                errors[i++] = e;
                if (i == errors.length) throw e;
            }
        }
    }

    static Object heapOnManyThreads() throws Exception {
        AtomicInteger failed = new AtomicInteger();
        Thread[] threads = new Thread[6];
        Semaphore start = new Semaphore(0);
        for (int i = 0; i < threads.length; i++) {
            (threads[i] = new Thread(() -> {
                try {
                    start.acquireUninterruptibly();
                    endlessList();
                } catch (OutOfMemoryError e) {
                    failed.incrementAndGet();
                }
            })).start();
        }
        start.release(threads.length);
        for (Thread thread : threads) thread.join();
        return failed + " failed";
    }

    // Memory outside the heap.

    static void directBuffers() throws Exception { hoard(() -> ByteBuffer.allocateDirect(1 << 20)); }

    static void metadata() throws Exception { hoard(() -> new Loader(null).define("Large", "java/lang/Object", 60_000)); }

    static void metadataInOneLoader() throws Exception {
        Loader loader = new Loader(null);
        hoard(() -> loader.define("Large" + KEPT.size(), "java/lang/Object", 60_000));
    }

    static Object droppedMetadata() {
        for (int i = 0; i < 2000; i++) new Loader(null).define("Large", "java/lang/Object", 60_000);
        return "unloaded";
    }

    // The operating system.

    static void threads() throws Exception { hoard(Exhaustion::sleeper); }

    static void hugeStack() { new Thread(null, null, "huge", 1L << 50).start(); }

    static Thread sleeper() {
        Thread thread = new Thread(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException released) {
            }
        });
        thread.start();
        return thread;
    }

    static void files() throws Exception { hoard(() -> new FileInputStream("/dev/null")); }

    static void channels() throws Exception { hoard(() -> Files.newByteChannel(Path.of("/dev/null"))); }

    static void sockets() throws Exception {
        SocketChannel.open().close();
        hoard(SocketChannel::open);
    }

    static void selectors() throws Exception { hoard(Selector::open); }

    // The stack.

    static void calls() { calls(); }

    static synchronized void monitors() { synchronized (new Object()) { monitors(); } }

    static void reflection() throws Exception { Exhaustion.class.getDeclaredMethod("reflection").invoke(null); }

    static MethodHandle handle;

    static void methodHandles() throws Throwable {
        if (handle == null) handle = MethodHandles.lookup().findStatic(Exhaustion.class, "methodHandles", MethodType.methodType(void.class));
        handle.invokeExact();
    }

    static void proxies() {
        InvocationHandler handler = (proxy, method, arguments) -> {
            ((Runnable) proxy).run();
            return null;
        };
        ((Runnable) Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, handler)).run();
    }

    /** At the very end of the stack, each frame on the way back does work that needs the VM's help. */
    static void handlers() {
        try {
            handlers();
        } catch (StackOverflowError e) {
            if (KEPT.size() < 20) KEPT.add(new Loader(null).define("Late", "java/lang/Object", 0).getDeclaredMethods());
            throw e;
        }
    }

    static void loaders() throws Exception {
        Class.forName("C0", false, new Loader(i -> classFile("C" + i, "C" + (i + 1), false, 0, null)));
    }

    static void initializers() throws Exception {
        Class.forName("C0", true, new Loader(i -> classFile("C" + i, "java/lang/Object", false, 0, "C" + (i + 1))));
    }

    /** Defined from the top down, which takes no stack. Linking and initializing then start from the bottom. */
    static Object deepHierarchy() throws Exception {
        Loader loader = new Loader(null);
        Class<?> top = loader.define("C0", "java/lang/Object", 0), bottom = top;
        for (int i = 1; i < 8000; i++) bottom = loader.define("C" + i, bottom.getName(), 0);
        return initializeOnSmallStack(top, bottom);
    }

    static Object deepInterfaces() throws Exception {
        Loader loader = new Loader(null);
        Class<?> top = loader.define(classFile("I0", null, true, 0, null)), bottom = top;
        for (int i = 1; i < 1500; i++) bottom = loader.define(classFile("I" + i, bottom.getName(), true, 0, null));
        return initializeOnSmallStack(top, bottom);
    }

    /** Whether that overflows depends on the size of the VM's own frames, so both outcomes pass. */
    static Object initializeOnSmallStack(Class<?> top, Class<?> bottom) throws Exception {
        var task = new FutureTask<>(() -> {
            try {
                Class.forName(bottom.getName(), true, bottom.getClassLoader());
            } catch (StackOverflowError survived) {
            }
            return "a subtype: " + top.isAssignableFrom(bottom);
        });
        new Thread(null, task, "small", 1 << 16).start();
        return task.get();
    }

    // What is ordinary.

    static Object longList() {
        record Node(Node next, int value) {}
        Node list = null;
        for (int i = 0; i < 5_000_000; i++) list = new Node(list, i);
        System.gc();
        long sum = 0;
        for (; list != null; list = list.next) sum += list.value;
        return sum;
    }

    static Object tenThousandThreads() {
        for (int i = 0; i < 10_000; i++) KEPT.add(sleeper());
        System.gc();
        return Thread.activeCount() > 10_000;
    }

    static class Loader extends ClassLoader {
        private final IntFunction<byte[]> numbered;

        Loader(IntFunction<byte[]> numbered) {
            super(null);
            this.numbered = numbered;
        }

        Class<?> define(String name, String parent, int padding) { return define(classFile(name, parent, false, padding, null)); }

        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }

        @Override
        protected Class<?> findClass(String name) { return define(numbered.apply(Integer.parseInt(name.substring(1)))); }
    }

    /** A type with one supertype, a constant of `padding` bytes, and an initializer that instantiates `used`. */
    static byte[] classFile(String name, String parent, boolean isInterface, int padding, String used) {
        ByteBuffer out = ByteBuffer.allocate(300 + padding).putInt(0xCAFEBABE).putInt(52).putShort((short) 13);
        String[] classes = {name, "java/lang/Object", parent == null ? name : parent, used == null ? name : used};
        for (String text : List.of(classes[0], classes[1], classes[2], classes[3], "<clinit>", "()V", "Code", "x".repeat(padding))) {
            out.put((byte) 1).putShort((short) text.length()).put(text.getBytes());
        }
        for (short text = 1; text <= classes.length; text++) out.put((byte) 7).putShort(text);
        if (!isInterface) shorts(out, 0x21, 9, 11, 0);
        else if (parent == null) shorts(out, 0x601, 9, 10, 0);
        else shorts(out, 0x601, 9, 10, 1, 11);
        shorts(out, 0, used == null ? 0 : 1);
        if (used != null) {
            shorts(out, 8, 5, 6, 1, 7, 0, 16, 1, 0, 0, 4);
            out.put(new byte[] {(byte) 0xbb, 0, 12, (byte) 0xb1}).putInt(0); // new; return
        }
        return Arrays.copyOf(out.array(), out.putShort((short) 0).position());
    }

    static void shorts(ByteBuffer out, int... values) {
        for (int value : values) out.putShort((short) value);
    }
}
