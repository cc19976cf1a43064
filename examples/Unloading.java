// A class unloads when nothing reaches its loader: no instance, no Class object and no running method.
import java.io.IOException;
import java.io.InputStream;

public class Unloading {
    public static class Plugin {}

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

    static Object instance;

    public static void main(String[] args) throws Exception {
        instance = new Isolating("plugins").define("Unloading$Plugin").getConstructor().newInstance();
        System.out.println("collecting with an instance alive");
        System.gc();
        instance = null;
        System.out.println("collecting without it");
        System.gc();
    }
}
