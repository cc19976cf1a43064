// The platform beans: thread states and locks, deadlock detection, class counts, memory, and every attribute's getter.
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import javax.management.*;

public class ManagementBeans {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    static class Gate {}

    interface Work { void run() throws Exception; }

    static Thread start(String name, Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (Exception e) {
                System.out.println(name + ": " + e + ", still interrupted: " + Thread.currentThread().isInterrupted());
            }
        }, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    @SuppressWarnings("deprecation")
    static void describe(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        ThreadInfo info = THREADS.getThreadInfo(new long[] {thread.getId()}, true, true)[0];
        System.out.println(info.getThreadName() + " " + info.getThreadState() + " on " + (info.getLockInfo() == null ? null : info.getLockInfo().getClassName())
                + " of " + info.getLockOwnerName() + ", monitors " + Arrays.stream(info.getLockedMonitors()).map(it -> it.getLockedStackFrame().getLineNumber()).toList()
                + ", synchronizers " + info.getLockedSynchronizers().length + ", has waited " + (info.getBlockedCount() + info.getWaitedCount() > 0));
    }

    static void threads() throws Exception {
        Gate gate = new Gate();
        Map<Thread, Thread.State> waiting = new LinkedHashMap<>();
        waiting.put(start("sleeper", () -> Thread.sleep(Long.MAX_VALUE)), Thread.State.TIMED_WAITING);
        waiting.put(start("waiter", () -> { synchronized (gate) { gate.wait(); } }), Thread.State.WAITING);
        waiting.put(start("parker", () -> { while (!Thread.interrupted()) LockSupport.park(gate); }), Thread.State.WAITING);
        for (var entry : waiting.entrySet()) {
            describe(entry.getKey(), entry.getValue());
            entry.getKey().interrupt();
            entry.getKey().join();
        }
        System.out.println("deadlocked: " + Arrays.toString(THREADS.findDeadlockedThreads()));

        ReentrantLock lock = new ReentrantLock();
        CountDownLatch hasMonitor = new CountDownLatch(1), hasLock = new CountDownLatch(1);
        Thread first = start("first", () -> {
            synchronized (gate) {
                hasMonitor.countDown();
                hasLock.await();
                lock.lock();
            }
        });
        hasMonitor.await();
        Thread second = start("second", () -> {
            lock.lock();
            hasLock.countDown();
            synchronized (gate) { lock.unlock(); }
        });
        while (THREADS.findDeadlockedThreads() == null) Thread.sleep(1);
        describe(first, Thread.State.WAITING);
        describe(second, Thread.State.BLOCKED);
        System.out.println("deadlocked: " + THREADS.findDeadlockedThreads().length + ", on monitors alone: " + THREADS.findMonitorDeadlockedThreads());
        System.out.println("counts agree: " + (THREADS.getPeakThreadCount() >= THREADS.getThreadCount() && THREADS.getThreadCount() > THREADS.getDaemonThreadCount()));
        long before = THREADS.getCurrentThreadCpuTime();
        while (THREADS.getCurrentThreadCpuTime() == before) Thread.onSpinWait();
    }

    static void loadAndDrop() throws Exception {
        byte[] bytes = ManagementBeans.class.getResourceAsStream("ManagementBeans$Gate.class").readAllBytes();
        new ClassLoader() {{ defineClass(null, bytes, 0, bytes.length); }}.getParent();
    }

    public static void main(String[] args) throws Exception {
        threads();
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        loadAndDrop();
        System.gc();
        long loaded = classes.getTotalLoadedClassCount(), unloaded = classes.getUnloadedClassCount();
        for (int i = 0; i < 5; i++) loadAndDrop();
        System.gc();
        long newlyLoaded = classes.getTotalLoadedClassCount() - loaded, newlyUnloaded = classes.getUnloadedClassCount() - unloaded;
        System.out.println("loaded " + newlyLoaded + ", unloaded " + newlyUnloaded);
        System.out.println("collected: " + (ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(it -> it.getCollectionCount()).sum() >= 2));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        System.out.println("heap in use: " + (heap.getUsed() > 0 && heap.getMax() == Runtime.getRuntime().maxMemory()));
        System.out.println("own process: " + (ManagementFactory.getRuntimeMXBean().getPid() == ProcessHandle.current().pid()));

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (RuntimeMBeanException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) throw e;
                }
            }
        }
        System.out.println(server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "Name"));
    }
}
