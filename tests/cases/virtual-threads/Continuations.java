// The JDK's continuations by themselves: nesting, exceptions, and each reason to be pinned.
// jdk: 21+
// javac: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
// java: --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
import jdk.internal.vm.Continuation;
import jdk.internal.vm.ContinuationScope;

public class Continuations {
    static final ContinuationScope OUTER = new ContinuationScope("outer"), INNER = new ContinuationScope("inner");

    static class Initializer {
        static {
            Continuation.yield(OUTER);
        }
    }

    static void drive(String name, Runnable body) {
        Continuation continuation = new Continuation(OUTER, body) {
            @Override
            protected void onPinned(Pinned reason) {
                System.out.println("pinned: " + reason);
            }
        };
        int runs = 0;
        try {
            for (; !continuation.isDone(); System.gc()) {
                runs++;
                continuation.run();
            }
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage() + ", done " + continuation.isDone());
        }
        System.out.println(name + ": " + runs);
    }

    public static void main(String[] args) {
        drive("nested", () -> {
            Continuation inner = new Continuation(INNER, () -> {
                for (String word : "a b c".split(" ")) {
                    Continuation.yield(INNER);
                    Continuation.yield(OUTER);
                    System.out.println(word);
                }
            });
            while (!inner.isDone()) inner.run();
        });
        drive("throwing", () -> {
            Continuation.yield(OUTER);
            throw new IllegalStateException("thrown");
        });
        drive("critical", () -> {
            Continuation.pin();
            System.out.println(Continuation.isPinned(OUTER));
            Continuation.yield(OUTER);
            Continuation.unpin();
            Continuation.yield(OUTER);
        });
        drive("native", () -> new Initializer());
    }
}
