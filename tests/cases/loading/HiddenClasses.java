// Hidden classes and Lookup.defineClass: names, nests, class data, arrays, and what no loader can find.
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.reflect.Array;
import java.util.concurrent.Callable;

public class HiddenClasses {
    private static String secret() { return "secret"; }
    static int initialized;

    static class Template implements Callable<Object> {
        static { initialized++; }
        @Override public Object call() throws Exception {
            return Template.class.isHidden() + " " + MethodHandles.classData(MethodHandles.lookup(), "_", String.class) + " " + secret();
        }
    }

    static class Defined { static { initialized += 10; } }

    static byte[] bytes(String name) throws Exception {
        try (InputStream in = HiddenClasses.class.getResourceAsStream("HiddenClasses$" + name + ".class")) {
            return in.readAllBytes();
        }
    }

    static void show(String label, Callable<Object> fact) {
        String result;
        try {
            result = String.valueOf(fact.call());
        } catch (Throwable t) {
            result = t.toString();
        }
        System.out.println(label + ": " + result.replaceAll("0x\\p{XDigit}{16}", "ADDRESS"));
    }

    static Object run(Lookup hidden) throws Exception {
        return ((Callable<?>) hidden.lookupClass().getDeclaredConstructor().newInstance()).call();
    }

    public static void main(String[] args) throws Exception {
        Lookup lookup = MethodHandles.lookup();
        Lookup loner = lookup.defineHiddenClass(bytes("Template"), false);
        Class<?> c = loner.lookupClass(), array = Array.newInstance(c, 0, 0).getClass();
        show("not initialized", () -> initialized);
        show("names", () -> c.getName() + " " + c.descriptorString() + " " + c.getCanonicalName() + " " + c.getPackageName());
        show("array", () -> array.getName() + " " + array.descriptorString() + " " + array.getTypeName() + " " + array.isHidden());
        show("own nest", () -> (c.getNestHost() == c) + " " + c.getNestMembers().length + " " + c.getModifiers());
        show("for name", () -> Class.forName(c.getName()));
        show("for internal name", () -> Class.forName(c.getName().replace('/', '+')));
        show("outside the nest", () -> run(loner));
        Lookup mate = lookup.defineHiddenClassWithClassData(bytes("Template"), "data", true, ClassOption.NESTMATE);
        show("nestmate", () -> initialized + " " + mate.lookupClass().getNestHost() + " " + run(mate));
        show("nestmate of a nestmate", () -> run(mate.defineHiddenClass(bytes("Template"), true, ClassOption.NESTMATE)));
        show("nestmate of a loner", () -> loner.defineHiddenClass(bytes("Template"), true, ClassOption.NESTMATE).lookupClass().getNestHost() == c);
        show("cast", () -> (Template) mate.lookupClass().getDeclaredConstructor().newInstance());
        initialized = 0;
        show("defineClass", () -> lookup.defineClass(bytes("Defined")) == Defined.class && initialized == 0);
        show("again", () -> lookup.defineClass(bytes("Defined")));
    }
}
