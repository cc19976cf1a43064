// Reloads a plugin whose first generation leaves behind what the argument names. The second stays in service.
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.SoftReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

public class Causes {
    public static Object kept, spare;
    static Consumer<String> live;

    public static class Plugin extends java.util.logging.ConsoleHandler implements Consumer<String>, Runnable {
        @Override
        public void accept(String mistake) {
            switch (mistake) {
                case "context" -> Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
                case "hook" -> Runtime.getRuntime().addShutdownHook(new Thread(this::flush));
                case "handler" -> java.util.logging.Logger.getLogger("").addHandler(this);
                case "twice" -> spare = new Object[] {kept = this};
                case "soft" -> kept = new SoftReference<>(this);
                case "thread" -> {
                    Thread poller = new Thread(this, "poller");
                    poller.setDaemon(true);
                    poller.start();
                }
                default -> {}
            }
        }

        @Override
        public void run() {
            while (true) {
                accept("nothing");
                LockSupport.parkNanos(100_000);
            }
        }
    }

    static class Loader extends URLClassLoader {
        Loader(String name) { super(name, new URL[0], Causes.class.getClassLoader()); }

        @SuppressWarnings("unchecked")
        Consumer<String> plugin() throws ReflectiveOperationException, IOException {
            try (InputStream in = getResourceAsStream("Causes$Plugin.class")) {
                byte[] bytes = in.readAllBytes();
                return (Consumer<String>) defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
            }
        }
    }

    static void reload(String mistake, String firstName) throws Exception {
        Consumer<String> first = new Loader(firstName).plugin();
        first.accept(mistake);
        Loader second = new Loader("second");
        live = second.plugin();
        if (mistake.equals("both in use")) {
            kept = first;
            first.accept("nothing");
        }
        if (mistake.equals("closed")) second.close();
    }

    public static void main(String[] args) throws Exception {
        reload(args[0], args.length > 1 ? args[1] : "first");
        Thread.sleep(2);
        System.exit(0);
    }
}
