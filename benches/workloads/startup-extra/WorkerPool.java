// Start-up: a first look at threads, an executor and a CompletableFuture.
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class WorkerPool {
    static long factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

    public static void main(String[] args) throws Exception {
        AtomicInteger clicks = new AtomicInteger();
        Thread clicker = new Thread(() -> { for (int i = 0; i < 100; i++) clicks.incrementAndGet(); }, "clicker");
        clicker.start();
        clicker.join();
        System.out.println(clicker.getName() + " counted " + clicks);

        ExecutorService pool = Executors.newFixedThreadPool(3);
        List<Future<String>> answers = new ArrayList<>();
        for (int n : new int[] {5, 10, 15, 20}) answers.add(pool.submit(() -> n + "! = " + factorial(n)));
        for (Future<String> answer : answers) System.out.println(answer.get());
        System.out.println(CompletableFuture.supplyAsync(() -> "all done", pool).thenApply(String::toUpperCase).join());
        pool.shutdown();
        System.out.println("stopped: " + pool.awaitTermination(30, TimeUnit.SECONDS));
    }
}
