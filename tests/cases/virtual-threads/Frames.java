// Frames of every kind leave their carrier and come back intact, with collections in between.
// jdk: 21+
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

public class Frames {
    static final ThreadLocal<String> LOCAL = new ThreadLocal<>();
    static final MethodHandle MIX;

    static {
        try {
            MIX = MethodHandles.lookup()
                    .findStatic(Frames.class, "mix", MethodType.methodType(long.class, int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long mix(int depth, int id) {
        long wide = (long) id << 33 | depth;
        double half = id / 2.0;
        float third = depth / 3f;
        String text = id + ":" + depth;
        int[] array = {id, depth};
        long inner = 0;
        if (depth == 0) {
            Thread.yield();
        } else {
            inner = many(text, depth, array, half, text, wide, array, mix(depth - 1, id));
        }
        return inner * 31 + wide + (long) half + (long) third + text.hashCode() + array[0] + array[1];
    }

    static long many(String a, int b, int[] c, double d, String e, long f, int[] g, long h) {
        Thread.yield();
        return a.length() + b + c[0] + (long) d + e.hashCode() + f + g[1] + h;
    }

    static long unwind(int depth) {
        StringBuilder kept = new StringBuilder("at ").append(depth);
        try {
            if (depth == 0) {
                Thread.yield();
                throw new IllegalStateException("x");
            }
            return unwind(depth - 1);
        } catch (IllegalStateException e) {
            Thread.yield();
            if (depth < 6) throw new IllegalStateException(e.getMessage() + kept);
            return e.getMessage().hashCode();
        } finally {
            Thread.yield();
        }
    }

    static long loop(int id) {
        LOCAL.set("thread " + id);
        Thread self = Thread.currentThread();
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            sum += i * id;
            if (i % 100 == 0) Thread.yield();
            if (Thread.currentThread() != self) throw new AssertionError("another thread");
        }
        return sum + LOCAL.get().hashCode();
    }

    static long overflow() {
        try {
            return overflow();
        } catch (StackOverflowError e) {
            return 1;
        }
    }

    static long deep(int depth) {
        if (depth > 0) return deep(depth - 1) + 1;
        LockSupport.parkNanos(1_000_000);
        System.gc();
        return 0;
    }

    static class Slow {
        static final long VALUE;

        static {
            Thread.yield();
            LockSupport.parkNanos(5_000_000);
            VALUE = 42;
        }
    }

    interface Job {
        long run(int id) throws Throwable;
    }

    static void show(String name, int threads, Job job) throws Exception {
        List<Future<Long>> results = new ArrayList<>();
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < threads; i++) {
                int id = i;
                results.add(executor.submit((Callable<Long>) () -> {
                    try {
                        return job.run(id);
                    } catch (Throwable e) {
                        throw new AssertionError(e);
                    }
                }));
            }
            System.gc();
        }
        long sum = 0;
        for (Future<Long> result : results) sum = sum * 7 + result.get();
        System.out.println(name + ": " + sum);
    }

    public static void main(String[] args) throws Exception {
        show("locals and operands", 40, id -> mix(12, id));
        show("method handles", 40, id -> (long) MIX.invokeExact(3, id));
        show("reflection", 8, id -> (Long) Frames.class.getDeclaredMethod("mix", int.class, int.class).invoke(null, 3, id));
        show("handlers", 20, id -> unwind(8));
        show("loops", 20, Frames::loop);
        show("deep", 2, id -> deep(2000));
        show("overflow", 2, id -> overflow() + mix(2, id));
        show("initializer", 8, id -> Slow.VALUE);
    }
}
