// Threads that wait in the way that the argument names.
import java.util.concurrent.CountDownLatch;

public class Waits {
    static final Object LEFT = new Object(), RIGHT = new Object();

    static final CountDownLatch DONE = new CountDownLatch(1);

    interface Work { void run() throws InterruptedException; }

    static Thread start(String name, boolean daemon, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (InterruptedException e) {
                System.out.println(name + " was interrupted");
            }
        }, name);
        thread.setDaemon(daemon);
        thread.start();
        return thread;
    }

    static void lockBoth(Object first, Object second, CountDownLatch ready) throws InterruptedException {
        synchronized (first) {
            ready.countDown();
            ready.await();
            synchronized (second) { System.out.print(Thread.currentThread().getName()); }
        }
    }

    static Thread invert(boolean daemon, CountDownLatch ready) {
        start("a", daemon, () -> lockBoth(LEFT, RIGHT, ready));
        return start("b", daemon, () -> lockBoth(RIGHT, LEFT, ready));
    }

    static class Latched {
        static {
            start("helper", true, () -> DONE.countDown());
            try {
                DONE.await();
            } catch (InterruptedException e) {
                throw new Error(e);
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        switch (args[0]) {
            case "monitors" -> invert(false, new CountDownLatch(2));
            case "rarely" -> invert(false, new CountDownLatch(0));
            case "bystander" -> invert(true, new CountDownLatch(2)).join();
            case "joins" -> start("child", false, main::join).join();
            case "latch" -> new Latched();
            case "released" -> {
                start("poller", true, () -> {
                    do new java.lang.ref.ReferenceQueue<>().remove(20);
                    while (main.getState() != Thread.State.WAITING);
                    DONE.countDown();
                });
                new Latched();
            }
            case "daemons" -> {
                Thread blocked = invert(true, new CountDownLatch(2));
                while (blocked.getState() != Thread.State.BLOCKED) Thread.sleep(1);
                Thread.sleep(5);
            }
            case "server" -> {
                start("signal", true, () -> {
                    while (main.getState() != Thread.State.WAITING) Thread.sleep(1);
                    System.exit(0);
                });
                main.join();
            }
            default -> {
                for (String name : "wxyz".split("")) start(name, false, () -> {
                    for (int i = 0; i < 5000; i++) if (i % 1000 == 0) System.out.print(name);
                });
            }
        }
    }
}
