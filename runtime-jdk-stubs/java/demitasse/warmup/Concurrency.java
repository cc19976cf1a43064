package demitasse.warmup;

import static demitasse.warmup.Warmup.show;

import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Threads, executors, locks and atomics. Every thread that starts here also ends here. */
final class Concurrency {
    private Concurrency() {}

    static void run() throws InterruptedException, ExecutionException {
        BlockingQueue<Integer> queue = new ArrayBlockingQueue<>(1);
        Thread producer = new Thread(() -> queue.add(1), "warm-up");
        producer.start();
        show(queue.take(), producer, producer.getState());
        producer.join();
        Thread.sleep(1);

        List<Thread> workers = new CopyOnWriteArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(2, task -> {
            Thread worker = Executors.defaultThreadFactory().newThread(task);
            workers.add(worker);
            return worker;
        });
        CountDownLatch done = new CountDownLatch(1);
        pool.submit(done::countDown).get();
        done.await();
        show(pool.invokeAll(List.<Callable<Object>>of(Concurrency::atomics, Concurrency::locks)).get(0).get());
        pool.shutdown();
        show(pool.awaitTermination(1, TimeUnit.MINUTES));
        for (Thread worker : workers) {
            worker.join();
        }
    }

    private static Object atomics() {
        LongAdder adder = new LongAdder();
        adder.increment();
        show(new AtomicInteger().incrementAndGet(), new AtomicLong().addAndGet(2), adder);
        show(new AtomicBoolean().compareAndSet(false, true), new AtomicReference<>("a").updateAndGet(String::trim));
        return ThreadLocal.withInitial(Object::new).get();
    }

    private static Object locks() throws InterruptedException {
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        for (Lock lock : List.of(new ReentrantLock(), shared.readLock(), shared.writeLock())) {
            lock.lock();
            lock.unlock();
        }
        Semaphore permits = new Semaphore(1);
        permits.acquire();
        permits.release();
        return permits;
    }
}
