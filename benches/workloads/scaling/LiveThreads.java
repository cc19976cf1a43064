// Scaling: the scale sets how many threads are alive at once. They pass a token round a ring, allocating as they go.
import java.util.concurrent.Semaphore;

public class LiveThreads {
    static final int LAPS = 10;
    static long token;

    public static void main(String[] args) throws InterruptedException {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int count = (int) Math.ceil(1000 * scale);
        Semaphore[] turns = new Semaphore[count];
        Thread[] runners = new Thread[count];
        for (int i = 0; i < count; i++) turns[i] = new Semaphore(0);
        for (int i = 0; i < count; i++) {
            Semaphore mine = turns[i], next = turns[(i + 1) % count];
            runners[i] = new Thread(() -> {
                for (int lap = 0; lap < LAPS; lap++) {
                    mine.acquireUninterruptibly();
                    String note = Thread.currentThread().getName().repeat(20) + lap;
                    token = token * 31 + note.hashCode();
                    next.release();
                }
            }, "runner-" + i);
            runners[i].start();
        }
        turns[0].release();
        for (Thread runner : runners) runner.join();
        System.out.println(count + " threads, token " + token);
    }
}
