// A virtual thread's stack ends at its own first frame, and can be read while it is mounted and while it is not.
// jdk: 21+
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

public class Traces {
    static volatile boolean spinning, done;

    static void show(String name, StackTraceElement[] trace) {
        System.out.println(name + ": " + Arrays.stream(trace).map(it -> it.getClassName() + "." + it.getMethodName())
                .filter(it -> !it.startsWith("java.lang.System") && !it.startsWith("jdk.internal.misc")).toList());
    }

    static void own() {
        Thread.yield();
        show("throwable", new Throwable().getStackTrace());
        show("own", Thread.currentThread().getStackTrace());
        show("walker", StackWalker.getInstance()
                .walk(it -> it.map(StackWalker.StackFrame::toStackTraceElement).toArray(StackTraceElement[]::new)));
    }

    static void park() {
        while (!done) LockSupport.park();
    }

    static void spin() {
        while (!done) spinning = true;
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.startVirtualThread(Traces::own).join();

        Thread parked = Thread.ofVirtual().unstarted(Traces::park);
        show("new", parked.getStackTrace());
        parked.start();
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();
        show("parked", parked.getStackTrace());
        System.out.println(Arrays.stream(parked.getStackTrace()).filter(it -> it.getClassName().equals("Traces")).toList());

        Thread busy = Thread.startVirtualThread(Traces::spin);
        while (!spinning) Thread.sleep(1);
        show("mounted", busy.getStackTrace());
        System.out.println("carriers show it: " + Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream).anyMatch(it -> it.getMethodName().equals("spin")));
        done = true;
        LockSupport.unpark(parked);
        parked.join();
        busy.join();
        show("ended", parked.getStackTrace());

        Thread.ofVirtual().uncaughtExceptionHandler((thread, e) -> show("uncaught", e.getStackTrace()))
                .start(Traces::fail).join();
    }

    static void fail() {
        Thread.yield();
        throw new IllegalStateException();
    }
}
