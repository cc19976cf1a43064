// With one carrier, virtual threads get on only if they leave it while they hold, need or wait on a monitor.
// jdk: 25+
// java: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;

public class Monitors {
    static final Object LOCK = new Object();
    static int count, turn;

    interface Job {
        void run(int id) throws InterruptedException;
    }

    static List<Thread> start(Thread.Builder builder, int threads, Job job) {
        List<Thread> started = new ArrayList<>();
        for (int i = 0; i < threads; i++) {
            int id = i;
            started.add(builder.start(() -> {
                try {
                    job.run(id);
                } catch (InterruptedException e) {
                    System.out.println("interrupted, status " + Thread.currentThread().isInterrupted());
                }
            }));
        }
        return started;
    }

    static List<Thread> start(int threads, Job job) {
        return start(Thread.ofVirtual(), threads, job);
    }

    static void await(List<Thread> threads, Thread.State state) throws InterruptedException {
        for (Thread thread : threads) {
            while (thread.getState() != state) Thread.sleep(1);
        }
    }

    static void finish(String name, List<Thread> threads) throws InterruptedException {
        for (Thread thread : threads) thread.join();
        System.out.println(name + ": " + count);
        count = 0;
    }

    static synchronized void increment() {
        int before = count;
        Thread.yield();
        count = before + 1;
    }

    static void takeTurns(int id, int threads) throws InterruptedException {
        for (int round = 0; round < 10; round++) {
            synchronized (LOCK) {
                while (turn % threads != id) LOCK.wait();
                turn++;
                count++;
                LOCK.notifyAll();
            }
        }
    }

    public static void main(String[] args) throws InterruptedException {
        CountDownLatch all = new CountDownLatch(500);
        finish("each holds its own", start(500, id -> {
            Object own = new Object();
            synchronized (own) {
                synchronized (own) {
                    all.countDown();
                    all.await();
                }
                if (Thread.holdsLock(own)) count++;
            }
            if (Thread.holdsLock(own)) count = -1;
        }));

        List<Thread> threads;
        synchronized (LOCK) {
            threads = start(2000, id -> {
                synchronized (LOCK) {
                    count++;
                }
            });
            await(threads, Thread.State.BLOCKED);
            System.gc();
            System.out.println("blocked in " + threads.get(0).getStackTrace()[0].getClassName());
        }
        finish("blocked", threads);

        Job increments = id -> {
            for (int i = 0; i < 10; i++) increment();
        };
        threads = start(100, increments);
        threads.addAll(start(Thread.ofPlatform(), 3, increments));
        finish("exclusion", threads);

        threads = start(8, id -> takeTurns(id, 10));
        threads.addAll(start(Thread.ofPlatform(), 2, id -> takeTurns(8 + id, 10)));
        finish("turns", threads);

        threads = start(500, id -> {
            Object outer = new Object();
            synchronized (LOCK) {
                synchronized (outer) {
                    synchronized (LOCK) {
                        LOCK.wait();
                    }
                }
                if (Thread.holdsLock(LOCK) && !Thread.holdsLock(outer)) count++;
            }
        });
        await(threads, Thread.State.WAITING);
        System.out.println("waiting in " + threads.get(0).getStackTrace()[0].getMethodName());
        synchronized (LOCK) {
            threads.get(250).interrupt();
            await(threads.subList(250, 251), Thread.State.BLOCKED);
        }
        threads.get(250).join();
        for (int i = 1; i < threads.size(); i++) {
            synchronized (LOCK) {
                LOCK.notify();
            }
        }
        finish("notified", threads);

        threads = start(100, id -> {
            for (int i = 0; i < 5; i++) {
                synchronized (LOCK) {
                    LOCK.wait(1 + id % 3);
                    count++;
                    if (id % 4 == 0) LOCK.notify();
                    if (id % 50 == 0) Thread.sleep(2);
                }
            }
        });
        finish("timeouts race with notifications", threads);

        finish("misuse", start(1, id -> {
            try {
                LOCK.wait();
            } catch (IllegalMonitorStateException e) {
                count++;
            }
            synchronized (LOCK) {
                Thread.currentThread().interrupt();
                LOCK.wait();
            }
        }));
    }
}
