// Bindings follow a virtual thread from carrier to carrier, and never leak to another on the same one.
// jdk: 25+
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

public class ScopedValues {
    static final ScopedValue<Integer> ID = ScopedValue.newInstance();
    static final AtomicInteger RIGHT = new AtomicInteger();

    static void expect(int id) {
        for (int i = 0; i < 5; i++) {
            if (ID.orElse(-1) == id) RIGHT.incrementAndGet();
            Thread.yield();
        }
    }

    static void overflow(int depth) {
        ScopedValue.where(ID, depth).run(() -> overflow(depth + 1));
    }

    public static void main(String[] args) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            int id = i;
            threads.add(Thread.startVirtualThread(() -> {
                expect(-1);
                ScopedValue.where(ID, id).run(() -> {
                    expect(id);
                    ScopedValue.where(ID, id + 1000).run(() -> expect(id + 1000));
                    expect(id);
                });
                expect(-1);
            }));
        }
        for (Thread thread : threads) thread.join();
        System.out.println("right: " + RIGHT);

        ScopedValue.where(ID, 7).run(() -> {
            try {
                overflow(100);
            } catch (StackOverflowError e) {
                System.out.println("after an overflow: " + ID.get());
            }
        });
        System.out.println("bound outside: " + ID.isBound());
    }
}
