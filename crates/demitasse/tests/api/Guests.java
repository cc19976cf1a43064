import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** The classes that the tests of the embedding API load. */
public class Guests {}

class Shape {
    static int made;
    final String name;

    Shape(String name) { this.name = name; made++; }
    double area() { return 0; }
    static String describe(Shape shape) { return shape.name + " " + shape.area(); }
    static void fail() { throw new IllegalStateException("outer", new IOException("inner")); }
    static void failBadly() { throw (Error) (Object) new Error("field") { public String getMessage() { throw new Error(); } }; }
    static int length(int[] numbers) { return numbers.length; }
}

class Square extends Shape {
    private final double side;

    Square(double side) { super("square"); this.side = side; }
    double area() { return side * side; }
}

class Overloads {
    static String of(int x) { return "int"; }
    static String of(long x) { return "long"; }
    static String of(Object x) { return "Object"; }
    static String of(CharSequence x) { return "CharSequence"; }
    static String of(int[] x) { return "int[]"; }
    static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t) {
        return "" + z + b + c + s + i + j + f + d + t;
    }
}

class Broken {
    static int value = Integer.parseInt("none");
}

class Natives {
    static final int EARLY = add(1, 2);

    static native int add(int a, int b);
    static native String greet(String name);
    static native void callBack(Runnable action);
    static native Object pair(Object first, long[] numbers, String last);
    native String own(String suffix);

    static void throwThrough() {
        RuntimeException original = new RuntimeException("mine");
        try {
            callBack(() -> { throw original; });
        } catch (RuntimeException caught) {
            if (caught == original) return;
        }
        throw new AssertionError();
    }
    static void recurse() { callBack(Natives::recurse); }
    static void exitInside() { callBack(() -> System.exit(9)); }
    static void greetInside() { callBack(() -> greet("inside")); }
    static void parkInside() throws Exception {
        Thread thread = new Thread(() -> callBack(() -> { while (true) LockSupport.park(); }));
        thread.start();
        while (thread.getState() != Thread.State.WAITING) Thread.yield();
    }
    static int onThreads() throws Exception {
        int[] sum = {0};
        Thread[] threads = new Thread[8];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> callBack(() -> {
                Thread.yield();
                int more = add(2, 3);
                synchronized (sum) { sum[0] += more; }
            }));
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        return sum[0];
    }
}

class Runaways {
    static final ReentrantLock LOCK = new ReentrantLock();

    static int count(int n) { int sum = 0; for (int i = 0; i < n; i++) sum += i & 1; return sum; }
    static void spin() { while (true) {} }
    static void locked() { LOCK.lock(); try { spin(); } finally { LOCK.unlock(); } }
    static void stubborn() { synchronized (LOCK) { while (true) try { spin(); } catch (Throwable ignored) {} } }
    static int swallows() { try { spin(); } catch (Throwable ignored) {} return 1; }
    static void inLibrary() { java.util.stream.LongStream.iterate(0, Math::abs).sum(); }
    static void onAnotherThread() throws Exception {
        Thread thread = new Thread(Runaways::stubborn);
        thread.setUncaughtExceptionHandler((where, what) -> {});
        thread.start();
        thread.join();
    }
    static void shielded() { while (true) new FutureTask<>(Runaways::spin, null).run(); }
    static boolean holdsLocks() { return LOCK.isLocked() || Thread.holdsLock(LOCK); }
    static void hoard() { List<long[]> all = new ArrayList<>(); while (true) all.add(new long[1000]); }
}

class Hoarder {
    static final List<Object> KEPT = new ArrayList<>();

    static void hoard(String file) throws Exception {
        byte[] block = new byte[8 << 20];
        Arrays.fill(block, (byte) 1);
        KEPT.add(block);
        KEPT.add(ByteBuffer.allocateDirect(block.length).put(block));
        KEPT.add(new FileInputStream(file));
        KEPT.add(java.nio.channels.Selector.open());
        KEPT.add(new java.util.zip.Deflater());
        for (int i = 0; i < 20; i++) new Thread(() -> { while (true) LockSupport.park(); }).start();
        Thread.yield();
    }
}
