import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/**
 * Threads load, initialize, call and drop classes, and check every answer. After each lap it prints what memory the
 * process holds, and at the end how many loaders never unloaded. The arguments are a seed, the laps, and the
 * operations of each thread in a lap.
 */
public class Soak {
    static final int THREADS = 8;
    /** Threads share these, so they race to load and initialize, and call classes that others have dropped. */
    static final AtomicReferenceArray<Loader> CURRENT = new AtomicReferenceArray<>(6);
    static final Set<Reference<?>> WATCHED = ConcurrentHashMap.newKeySet();
    static final Map<String, byte[]> FILES = new ConcurrentHashMap<>();
    static final ClassValue<String> NAMES = new ClassValue<>() {
        protected String computeValue(Class<?> type) { return type.getName(); }
    };

    public static void main(String[] args) throws Exception {
        Random seeds = new Random(Long.parseLong(args[0]));
        int operations = Integer.parseInt(args[2]);
        for (int lap = Integer.parseInt(args[1]); lap > 0; lap--) {
            List<FutureTask<Void>> tasks = new ArrayList<>();
            for (int i = 0; i < THREADS; i++) {
                Random random = new Random(seeds.nextLong());
                tasks.add(new FutureTask<>(() -> work(random, operations), null));
                new Thread(tasks.get(i)).start();
            }
            for (FutureTask<Void> task : tasks) task.get();
            collect();
            String status = Files.readString(Path.of("/proc/self/status"));
            long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
            System.out.println(status.split("VmRSS:\\s*")[1].split(" ")[0] + " KiB resident, " + (heap >> 10) + " KiB of objects");
        }
        for (int i = 0; i < CURRENT.length(); i++) CURRENT.set(i, null);
        collect();
        System.out.println(WATCHED.size() + " loaders left");
    }

    /** Only a shortage clears the soft references in the JDK's caches. */
    static void collect() throws Exception {
        for (int round = 0; round < 2; round++) {
            try {
                Reference.reachabilityFence(new long[Integer.MAX_VALUE - 8]);
            } catch (OutOfMemoryError expected) {
                Thread.sleep(1);
            }
            WATCHED.removeIf(loader -> loader.refersTo(null));
        }
    }

    static void work(Random random, int operations) {
        for (int i = 0; i < operations; i++) {
            int place = random.nextInt(CURRENT.length()), x = random.nextInt(1000), way = random.nextInt(10);
            Loader loader = CURRENT.get(place);
            if (loader == null || random.nextInt(4) == 0) CURRENT.set(place, loader = new Loader());
            try {
                int answer = use(loader, way, x);
                if (answer != 2 * x + 1) throw new AssertionError("way " + way + " gave " + answer + " for " + x);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
            if (random.nextInt(3) == 0) Thread.yield();
        }
    }

    static int use(Loader loader, int way, int x) throws Throwable {
        Class<?> type = Class.forName("Soak$Plugin", true, loader);
        IntUnaryOperator plugin = (IntUnaryOperator) type.getConstructor().newInstance();
        switch (way) {
            case 0:
                return (int) type.getMethod("applyAsInt", int.class).invoke(plugin, x);
            case 1:
                MethodType signature = MethodType.methodType(int.class, int.class);
                return (int) MethodHandles.publicLookup().findVirtual(type, "applyAsInt", signature).invoke(plugin, x);
            case 2:
                return ((IntUnaryOperator) type.getMethod("lambda").invoke(null)).applyAsInt(x);
            case 3:
                InvocationHandler handler = (proxy, method, arguments) -> plugin.applyAsInt((int) arguments[0]);
                return ((IntUnaryOperator) Proxy.newProxyInstance(loader, new Class<?>[] {IntUnaryOperator.class}, handler)).applyAsInt(x);
            case 4:
                Class<?> hidden = MethodHandles.lookup().defineHiddenClass(file("Soak$PluginBase"), true).lookupClass();
                return ((IntUnaryOperator) hidden.getConstructor().newInstance()).applyAsInt(x) + 1;
            case 5:
                try {
                    return Class.forName("Soak$PluginBroken", true, loader).hashCode();
                } catch (ExceptionInInitializerError | NoClassDefFoundError expected) {
                    return plugin.applyAsInt(x);
                }
            case 6:
                Object[] array = (Object[]) Array.newInstance(type, 2, 2);
                return NAMES.get(array.getClass()).length() + plugin.applyAsInt(x) - "[[LSoak$Plugin;".length();
            case 7:
                return ByteBuffer.allocateDirect(4096).putInt(0, plugin.applyAsInt((x + " " + loader).intern().isEmpty() ? 0 : x)).getInt(0);
            default:
                // Hot enough to be optimized, with the plugin inlined here.
                int sum = 0;
                for (int i = 0; i < 2000; i++) sum += plugin.applyAsInt(x);
                return sum / 2000;
        }
    }

    static byte[] file(String name) {
        return FILES.computeIfAbsent(name, key -> {
            try (InputStream in = Soak.class.getResourceAsStream(key + ".class")) {
                return in.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    static class Loader extends ClassLoader {
        static { registerAsParallelCapable(); }

        Loader() { WATCHED.add(new PhantomReference<>(this, null)); }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith("Soak$Plugin")) return super.loadClass(name, resolve);
            synchronized (getClassLoadingLock(name)) {
                Class<?> loaded = findLoadedClass(name);
                Thread.yield();
                return loaded != null ? loaded : defineClass(name, file(name), 0, file(name).length);
            }
        }
    }

    public static class PluginBase implements IntUnaryOperator {
        public int applyAsInt(int x) { return 2 * x; }
    }

    public static class Plugin extends PluginBase {
        static final int[] ONE;

        static {
            Thread.yield();
            ONE = new int[] {("a" + Plugin.class.getName()).indexOf('S')};
        }

        public synchronized int applyAsInt(int x) { return super.applyAsInt(x) + ONE[0]; }

        public static IntUnaryOperator lambda() { return x -> new Plugin().applyAsInt(x); }
    }

    public static class PluginBroken {
        static final int VALUE = Plugin.ONE[1];
    }
}
