// What reflection, arraycopy and clone throw for bad arguments, and how they convert good ones.
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

public class ReflectiveFailures {
    interface Action { Object run() throws Throwable; }

    static class Target {
        Target(int value) { if (value < 0) throw new IllegalStateException("negative"); }

        double widen(long whole, float part) { return whole + part; }

        @Override
        protected Object clone() throws CloneNotSupportedException { return super.clone(); }
    }

    static void show(String label, Action action) {
        try {
            System.out.println(label + ": " + Arrays.deepToString(new Object[] {action.run()}));
        } catch (Throwable e) {
            System.out.println(label + ": " + (e instanceof InvocationTargetException ? "wrapped " + e.getCause() : e));
        }
    }

    static void kind(String label, Action action) {
        try {
            System.out.println(label + ": " + action.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName());
        }
    }

    static void copy(Object from, int fromIndex, Object to, int toIndex, int count) {
        show("arraycopy", () -> { System.arraycopy(from, fromIndex, to, toIndex, count); return to; });
    }

    public static void main(String[] args) throws Exception {
        var widen = Target.class.getDeclaredMethod("widen", long.class, float.class);
        Target target = new Target(1);
        show("widened", () -> widen.invoke(target, 'a', (byte) 2));
        show("narrowed", () -> widen.invoke(target, 1.0, 2f));
        kind("null argument", () -> widen.invoke(target, null, 2f));
        kind("too few", () -> widen.invoke(target, 1));
        kind("wrong receiver", () -> widen.invoke("text", 1, 2));
        kind("no receiver", () -> widen.invoke(null, 1, 2));
        show("constructor throws", () -> Target.class.getDeclaredConstructor(int.class).newInstance(-1));
        show("clone", target::clone);
        for (String name : new String[] {"", "a/b", "int", "[V", "[[Z", "[Lno.Such;", "[Ljava.lang.String", "java.lang."}) {
            kind("forName " + name, () -> Class.forName(name));
        }

        int[] ints = {1, 2};
        show("getDouble", () -> Array.getDouble(ints, 1));
        show("getShort", () -> Array.getShort(ints, 1));
        show("getInt of objects", () -> Array.getInt(new Integer[] {1}, 0));
        show("get past the end", () -> Array.get(ints, 2));
        show("length of text", () -> Array.getLength("text"));
        show("set a char", () -> { Array.set(ints, 0, 'c'); return ints; });
        show("set a long", () -> { Array.setLong(ints, 0, 1); return ints; });
        show("set null", () -> { Array.set(ints, 0, null); return ints; });
        show("set text", () -> { Array.set(ints, 0, "text"); return ints; });
        show("setInt of objects", () -> { Array.setInt(new Object[1], 0, 1); return ints; });
        show("set the wrong class", () -> { Array.set(new String[1], 0, 1); return ints; });
        show("of void", () -> Array.newInstance(void.class, 1));
        show("negative", () -> Array.newInstance(int.class, 2, -3));
        show("nested", () -> Array.newInstance(char[].class, 2, 1));
        kind("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));

        copy("text", 0, ints, 0, 0);
        copy(ints, 0, "text", 0, 0);
        copy(ints, 0, new long[2], 0, 1);
        copy(ints, 0, new String[2], 0, 1);
        copy(new String[2], 0, ints, 0, 1);
        copy(ints, -1, ints, 0, 1);
        copy(new String[2], 0, new String[3], -1, 1);
        copy(ints, 0, ints, 0, -1);
        copy(ints, 2, ints, 0, Integer.MAX_VALUE);
        copy(new Object[5], 0, new Object[2], 1, 2);
        copy(new Integer[] {1}, 0, new String[1], 0, 1);
        copy(new int[][] {{1}}, 0, new long[1][], 0, 1);
        String[] partly = new String[3];
        copy(new Object[] {"kept", null, 3}, 0, partly, 0, 3);
        System.out.println(Arrays.toString(partly));
    }
}
