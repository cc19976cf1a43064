// Threads that meet inside a loader: with and without its lock, defining one class, resolving one reference.
import java.io.InputStream;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class RacingLoaders {
    static final String TARGET = "RacingLoaders$Target";

    public static class Target {}

    public static class User implements Callable<Object> {
        @Override public Object call() { return Target.class; }
    }

    /** Defines the nested classes with no locking of its own, and runs a hook when it is asked for Target. */
    static class Parallel extends ClassLoader {
        static { registerAsParallelCapable(); }
        Callable<?> hook;

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("RacingLoaders$")) return Class.forName(name);
            try (InputStream in = getResourceAsStream(name + ".class")) {
                if (name.equals(TARGET)) hook.call();
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (Exception e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    /** A subclass that does not register is not parallel-capable. */
    static class Serial extends Parallel {}

    static Object outcome(Callable<?> task) {
        try {
            return task.call();
        } catch (Throwable t) {
            return t.getClass().getSimpleName();
        }
    }

    static Future<Object> start(Callable<?> task) {
        FutureTask<Object> future = new FutureTask<>(() -> outcome(task));
        new Thread(future).start();
        return future;
    }

    static List<String> twice(Callable<?> task) throws Exception {
        Future<Object> other = start(task);
        return new ArrayList<>(new TreeSet<>(List.of(outcome(task).toString(), other.get().toString())));
    }

    public static void main(String[] args) throws Exception {
        Serial serial = new Serial();
        AtomicInteger requests = new AtomicInteger();
        serial.hook = () -> { Thread.sleep(30); return requests.incrementAndGet(); };
        System.out.println("serial: " + twice(() -> Class.forName(TARGET, false, serial)) + ", asked " + requests);

        Parallel parallel = new Parallel();
        parallel.hook = new CyclicBarrier(2)::await;
        System.out.println("parallel: " + twice(() -> Class.forName(TARGET, false, parallel)));

        // The first thread to finish resolving a reference decides for both.
        for (boolean slowFails : new boolean[] {true, false}) {
            Parallel loader = new Parallel();
            Callable<?> user = (Callable<?>) loader.loadClass("RacingLoaders$User").getConstructor().newInstance();
            CountDownLatch inside = new CountDownLatch(1), decided = new CountDownLatch(1);
            loader.hook = () -> {
                boolean slow = inside.getCount() > 0;
                inside.countDown();
                if (slow) decided.await();
                if (slow == slowFails) throw new IllegalStateException();
                return null;
            };
            Future<Object> slow = start(user);
            inside.await();
            Object quick = outcome(user);
            decided.countDown();
            System.out.println("quick: " + quick + ", slow: " + slow.get() + ", later: " + outcome(user));
        }
    }
}
