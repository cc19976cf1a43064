// Which classes the VM asks a loader for, and when: definition, verification, resolution and each kind of call site.
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

public class RequestOrder {
    public static void main(String[] args) throws Exception {
        Class<?> script = Class.forName("RequestOrder$Script", true, new Logging());
        System.out.println("-- reflect");
        ((Runnable) script.getConstructor().newInstance()).run();
    }

    static class Logging extends ClassLoader {
        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            System.out.println(name.concat(Thread.holdsLock(this) ? "" : " (unlocked)"));
            if (!name.startsWith("RequestOrder")) return Class.forName(name, false, null);
            try (InputStream in = getResourceAsStream(name.concat(".class"))) {
                byte[] bytes = in.readAllBytes();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }

    interface First {}
    interface Second extends First {}
    static class Base {}
    static class Argument {}
    static class Result {}
    static class Captured {}
    static class Part {}
    static class Element {}
    static class Field {}
    static class Holder { static Field field; private static void secret() {} }
    static class Parent { static Object inherited(Object value) { return value; } }
    static class Child extends Parent {}
    interface Action { Result apply(Argument argument); }
    record Row(Part part, int count, Double weight) {}

    public static class Script extends Base implements Second, Runnable {
        static void step(String name) { System.out.println("-- ".concat(name)); }

        @Override
        public void run() {
            step("null needs no class");
            Object none = Holder.field;
            step(none instanceof Field ? "?" : "private needs the nest");
            Holder.secret();
            step("array");
            Object array = new Element[0][];
            step("lambda");
            Captured captured = null;
            Action action = argument -> captured == null ? null : new Result();
            step("call");
            action.apply(null);
            step("reference to an inherited method");
            Function<Object, Object> inherited = Child::inherited;
            step("call");
            inherited.apply(array);
            step("boxing");
            Function<Character, Object> upper = Character::isUpperCase;
            upper.apply('a');
            step("concatenation");
            Byte small = null;
            step(small + ":" + array.getClass().isArray() + 1.0f);
            step("record");
            Row row = new Row(null, 1, null);
            step(row.toString());
            step(row.equals(new Row(null, 1, null)) && row.hashCode() == 31 ? "done" : "?");
        }
    }
}
