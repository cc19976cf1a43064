// A servlet container in miniature: a common loader, a loader for each application, and a reload.
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

public class Container {
    public static class Library {
        public static int requests;
    }

    public static class Servlet implements Supplier<String> {
        static int requests;

        @Override
        public String get() {
            return "request " + ++requests + " here, " + ++Library.requests + " in all";
        }
    }

    /** Looks for its own class before it asks its parent, as a web application's loader does. */
    static class ChildFirst extends ClassLoader {
        private final String own;

        ChildFirst(String name, ClassLoader parent, String own) {
            super(name, parent);
            this.own = own;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> known = findLoadedClass(name);
            if (known != null) return known;
            if (!name.equals(own)) return super.loadClass(name, resolve);
            try (InputStream in = getResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static final ClassLoader COMMON = new ChildFirst("common", Container.class.getClassLoader(), "Container$Library");
    static final Map<String, Supplier<?>> APPLICATIONS = new TreeMap<>();

    static void deploy(String path, int version) throws Exception {
        ClassLoader loader = new ChildFirst(path + " v" + version, COMMON, "Container$Servlet");
        APPLICATIONS.put(path, (Supplier<?>) loader.loadClass("Container$Servlet").getConstructor().newInstance());
    }

    static void serveAll() {
        APPLICATIONS.forEach((path, servlet) -> System.out.println(path + ": " + servlet.get()));
    }

    public static void main(String[] args) throws Exception {
        deploy("/blog", 1);
        deploy("/shop", 1);
        serveAll();
        System.out.println("reloading /shop");
        deploy("/shop", 2);
        serveAll();
    }
}
