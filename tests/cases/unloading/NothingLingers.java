// What the VM records about a class (constraints, failures, call sites, modules, proxies) keeps no loader alive,
// and does not confuse a dead class with a later one.
import java.io.InputStream;
import java.lang.module.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

public class NothingLingers {
    public static class Value {}
    public static class Missing {}

    public static class Library {
        public static Value pass(Value value) { return value; }
        public static Object missing() { return Missing.class; }
    }

    public static class Fragile { public static int value = Integer.parseInt("none"); }

    public static class Constrained implements Callable<Object> {
        @Override public Object call() { return Library.pass(null) + " " + new Value().getClass().getName(); }
    }

    public static class Failing implements Callable<Object> {
        @Override public Object call() {
            List<String> errors = new ArrayList<>();
            try { Library.missing(); } catch (LinkageError e) { errors.add(e.getClass().getSimpleName()); }
            try { Fragile.value++; } catch (LinkageError e) { errors.add(e.getClass().getSimpleName()); }
            return errors;
        }
    }

    public static class Dynamic implements Callable<Object> {
        @Override public Object call() {
            Value value = new Value();
            Supplier<Object> constant = () -> "c", capturing = () -> value == null;
            return constant.get() + " " + capturing.get();
        }
    }

    public static class Proxied implements Callable<Object> {
        public interface Face { String name(); }
        @Override public Object call() {
            return ((Face) Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Face.class}, (p, m, a) -> m.getName())).name();
        }
    }

    /** Defines the named nested classes itself, refuses Missing, and leaves the others to its parent. */
    static class Own extends ClassLoader {
        final List<String> names;

        Own(ClassLoader parent, String... names) {
            super(parent);
            this.names = List.of(names);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.endsWith("$Missing")) throw new ClassNotFoundException(name);
            if (!names.contains(name.substring(name.lastIndexOf('$') + 1))) return super.loadClass(name, resolve);
            Class<?> loaded = findLoadedClass(name);
            try (InputStream in = getSystemResourceAsStream(name + ".class")) {
                byte[] bytes = in.readAllBytes();
                return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
            } catch (java.io.IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    static WeakReference<ClassLoader> run(ClassLoader parent, String... names) throws Exception {
        Own loader = new Own(parent, names);
        System.out.print(((Callable<?>) loader.loadClass("NothingLingers$" + names[0]).getConstructor().newInstance()).call());
        return new WeakReference<>(loader);
    }

    static WeakReference<ClassLoader> layer() {
        ModuleReference module = new ModuleReference(ModuleDescriptor.newModule("m").exports("p").build(), null) {
            @Override public ModuleReader open() { throw new UnsupportedOperationException(); }
        };
        ModuleFinder finder = new ModuleFinder() {
            @Override public Optional<ModuleReference> find(String name) { return Optional.of(module).filter(it -> name.equals("m")); }
            @Override public Set<ModuleReference> findAll() { return Set.of(module); }
        };
        Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("m"));
        ClassLoader loader = new Own(null);
        System.out.print(ModuleLayer.boot().defineModules(graph, name -> loader).modules());
        return new WeakReference<>(loader);
    }

    static void collect(WeakReference<ClassLoader> loader) {
        System.gc();
        System.out.println(loader.get() == null ? ": unloaded" : ": kept");
    }

    public static void main(String[] args) throws Exception {
        ClassLoader library = new Own(ClassLoader.getSystemClassLoader(), "Library", "Fragile", "Value");
        for (int round = 0; round < 3; round++) {
            // Each child ties the library to its own Value, which the library never loads.
            collect(run(library, "Constrained", "Value"));
            collect(run(library, "Failing"));
            collect(run(library, "Dynamic", "Value"));
            collect(run(library, "Proxied", "Face"));
            collect(layer());
        }
        System.out.println(library.loadClass("NothingLingers$Value").getClassLoader() == library);
    }
}
