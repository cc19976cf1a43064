// Resolution on behalf of method handles: which member is found, how it is called, and what a failure says.
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;

public class LookupResolution {
    interface Face {
        int CONSTANT = Integer.parseInt("7");
        String abstractOne();
        default String defaultOne() { return "Face"; }
        static String staticOne() { return "static"; }
        private String privateOne() { return "private"; }
    }

    static abstract class Base implements Face {
        static long shared = 3;
        final byte fixed = 1;
        public final String finalOne() { return "final"; }
        public String virtualOne() { return "Base"; }
    }

    static class Derived extends Base {
        @Override public String abstractOne() { return "Derived"; }
        @Override public String virtualOne() { return "Derived"; }
        @Override public String toString() { return "a Derived"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }

    record Point(int x) {}

    static final MethodHandles.Lookup LOOKUP = Derived.lookup();
    static final MethodType TEXT = MethodType.methodType(String.class);

    static void show(String label, Callable<MethodHandle> find) {
        String result;
        try {
            MethodHandle handle = find.call();
            result = handle + " " + LOOKUP.revealDirect(handle);
            if (handle.type().returnType() != void.class) {
                result += " = " + handle.invokeWithArguments(Collections.nCopies(handle.type().parameterCount(), new Derived()));
            }
        } catch (Throwable t) {
            result = t + " <- " + t.getCause();
        }
        System.out.println(label + ": " + result.replace("LookupResolution$", "").replaceAll("@\\p{XDigit}+", ""));
    }

    public static void main(String[] args) {
        for (Class<?> c : List.of(Face.class, Base.class, Derived.class)) {
            for (String name : List.of("abstractOne", "defaultOne", "staticOne", "privateOne", "finalOne", "virtualOne", "toString")) {
                String label = c.getSimpleName() + "." + name;
                show("virtual " + label, () -> LOOKUP.findVirtual(c, name, TEXT));
                if (c != Base.class || !name.equals("abstractOne")) show("special " + label, () -> LOOKUP.findSpecial(c, name, TEXT, Derived.class));
                if (name.startsWith("s") || name.startsWith("d")) show("static " + label, () -> LOOKUP.findStatic(c, name, TEXT));
                if (c != Derived.class) show("reflected " + label, () -> LOOKUP.unreflect(c.getDeclaredMethod(name)));
            }
        }
        show("getClass of an interface", () -> LOOKUP.findVirtual(Face.class, "getClass", MethodType.methodType(Class.class)));
        show("array method", () -> LOOKUP.findVirtual(int[].class, "gone", TEXT));
        show("primitive", () -> LOOKUP.findVirtual(int.class, "toString", TEXT));
        show("class initializer", () -> LOOKUP.findStatic(Base.class, "<clinit>", MethodType.methodType(void.class)));
        show("constructor", () -> LOOKUP.findConstructor(Derived.class, MethodType.methodType(void.class)));
        show("abstract constructor", () -> LOOKUP.findConstructor(Base.class, MethodType.methodType(void.class)));
        show("missing constructor", () -> LOOKUP.findConstructor(Derived.class, MethodType.methodType(void.class, int.class)));
        show("private of the JDK", () -> LOOKUP.findVirtual(ArrayList.class, "outOfBoundsMsg", MethodType.methodType(String.class, int.class)));
        show("interface field", () -> LOOKUP.findStaticGetter(Derived.class, "CONSTANT", int.class));
        show("static field", () -> LOOKUP.findStaticGetter(Derived.class, "shared", long.class));
        show("static field as instance", () -> LOOKUP.findGetter(Derived.class, "shared", long.class));
        show("field of another type", () -> LOOKUP.findGetter(Derived.class, "fixed", int.class));
        show("final field", () -> LOOKUP.findSetter(Base.class, "fixed", byte.class));
        show("reflected field", () -> LOOKUP.unreflectGetter(Base.class.getDeclaredField("fixed")));
        show("record field", () -> {
            var field = Point.class.getDeclaredField("x");
            field.setAccessible(true);
            return LOOKUP.unreflectSetter(field);
        });
    }
}
