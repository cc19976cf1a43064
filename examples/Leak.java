// A plugin is reloaded, but its first version has left a timer running.
import java.io.IOException;
import java.io.InputStream;
import java.util.Timer;
import java.util.TimerTask;

public class Leak {
    public static class Plugin extends TimerTask {
        public Plugin(boolean refreshes) {
            if (refreshes) new Timer("refresher", true).schedule(this, 60_000, 60_000);
        }

        @Override
        public void run() {}
    }

    /** Defines its own copy of one class, and leaves the rest to its parent. */
    static class Isolating extends ClassLoader {
        Isolating(String name) {
            super(name, Isolating.class.getClassLoader());
        }

        Class<?> define(String name) throws IOException {
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            }
        }
    }

    static Object plugin;

    static void load(int version) throws Exception {
        Class<?> type = new Isolating("version " + version).define("Leak$Plugin");
        plugin = type.getConstructor(boolean.class).newInstance(version == 1);
    }

    public static void main(String[] args) throws Exception {
        load(1);
        load(2);
    }
}
