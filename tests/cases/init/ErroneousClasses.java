// What a class whose initialization failed throws later: to its subclasses, to a waiting thread, and with which cause.
import java.util.concurrent.CountDownLatch;

public class ErroneousClasses {
    static int fail(Throwable t) { return ErroneousClasses.<RuntimeException>sneak(t); }

    @SuppressWarnings("unchecked")
    static <T extends Throwable> int sneak(Throwable t) throws T { throw (T) t; }

    static class Checked { static int x = fail(new Exception("checked")); }
    static class Silent { static int x = fail(new AssertionError()); }
    static class Parent { static int x = fail(new IllegalStateException("parent")); }
    static class Child extends Parent { static int y; }
    static class Sibling extends Parent { static int y; }
    interface Face { int X = fail(new IllegalStateException("face")); default void m() {} }
    static class Implementer implements Face {}

    static Object escaped;
    static class Escaping {
        static int x = 1;
        static { escaped = new Escaping(); fail(new IllegalStateException("late")); }
        static int read() { return x; }
        @Override public String toString() { return "instance methods still run"; }
        @Override public int hashCode() { return x; }
    }

    static class Outer { static final String CONSTANT = "set early"; static int x = Inner.y + fail(new IllegalStateException("outer")); }
    static class Inner extends Outer { static int y = 2; }

    static final CountDownLatch STARTED = new CountDownLatch(1);
    static class Slow {
        static int x;
        static {
            STARTED.countDown();
            try { Thread.sleep(50); } catch (InterruptedException e) { throw new AssertionError(e); }
            fail(new IllegalStateException("slow"));
        }
    }

    static void show(String label, java.util.concurrent.Callable<Object> use) {
        try {
            System.out.println(label + ": " + use.call());
        } catch (Throwable t) {
            Throwable cause = t.getCause();
            System.out.println(label + ": " + t + (cause == null ? "" : " <- " + cause + " at " + cause.getStackTrace()[0]));
        }
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 2; round++) {
            show("checked", () -> Checked.x);
            show("error", () -> Silent.x);
            show("child", () -> Child.y);
            show("sibling", () -> Sibling.y);
            show("implementer", () -> new Implementer());
            show("escaping", () -> Escaping.read());
            show("escaped", () -> escaped.toString());
            show("escaped reads a static", () -> escaped.hashCode());
            show("outer", () -> Outer.x);
            show("subclass that finished first", () -> Inner.y + " " + new Inner().getClass());
        }
        Thread first = new Thread(() -> { try { Slow.x++; } catch (ExceptionInInitializerError expected) { } }, "first");
        first.start();
        STARTED.await();
        Thread.currentThread().interrupt();
        show("waiter", () -> Slow.x);
        System.out.println("still interrupted: " + Thread.interrupted());
    }
}
