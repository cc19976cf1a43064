// A class stays loaded while only the frames of a parked virtual thread are running it, and goes afterwards.
// jdk: 21+
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;

public class Unloading {
    public static volatile boolean released;
    static WeakReference<ClassLoader> loader;

    public static class Guest {
        public static void run() {
            while (!released) LockSupport.park();
            System.out.println("resumed in " + Guest.class.getName());
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define() throws Exception {
            try (InputStream in = getResourceAsStream("Unloading$Guest.class")) {
                byte[] bytes = in.readAllBytes();
                loader = new WeakReference<>(this);
                return defineClass(null, bytes, 0, bytes.length);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch defined = new CountDownLatch(1);
        Thread thread = Thread.startVirtualThread(() -> {
            try {
                defined.countDown();
                new Loader().define().getMethod("run").invoke(null);
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        defined.await();
        while (thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();
        System.out.println("loaded while parked: " + !loader.refersTo(null));
        released = true;
        LockSupport.unpark(thread);
        thread.join();
        for (int i = 0; i < 100 && !loader.refersTo(null); i++) {
            System.gc();
            Thread.sleep(1);
        }
        System.out.println("loaded afterwards: " + !loader.refersTo(null));
    }
}
