// Lambdas, string concatenation and record methods, in all that a program can observe of them.
import java.io.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

public class CompilerCallSites {
    static final List<String> LOG = new ArrayList<>();

    public static void main(String[] args) throws Exception {
        shapes();
        conversions();
        serialization();
        initialization();
        concatenation();
        records();
    }

    static void show(String label, Supplier<Object> fact) {
        Object result;
        try {
            result = fact.get();
        } catch (Throwable t) {
            result = t.getClass().getName() + (t instanceof ClassCastException ? ": " + t.getMessage() : "") + " <- " + t.getCause();
        }
        System.out.println(label + ": " + result + (LOG.isEmpty() ? "" : " " + LOG));
        LOG.clear();
    }

    static String describe(Object lambda) {
        Class<?> c = lambda.getClass();
        List<String> members = new ArrayList<>();
        for (Field f : c.getDeclaredFields()) members.add(f.toString());
        for (Constructor<?> k : c.getDeclaredConstructors()) members.add(k.toString());
        for (Method m : c.getDeclaredMethods()) members.add(m + (m.isBridge() ? " bridge" : ""));
        Collections.sort(members);
        return (c.getName().replaceAll("\\d+/|/", "/").replaceAll("0x\\p{XDigit}{16}", "ADDRESS") + " " + c.getModifiers() + " " + c.isHidden() + " "
                + c.getNestHost() + " " + (c.getProtectionDomain() == CompilerCallSites.class.getProtectionDomain()) + " "
                + Arrays.toString(c.getInterfaces()) + members).replace(c.getName(), "L");
    }

    interface Marker {}
    interface Loose { Object get(); }
    interface Tight { String get(); }
    interface Both extends Loose, Tight {}
    static Runnable constant() { return () -> {}; }

    static void shapes() {
        long wide = 7;
        String text = "t";
        show("plain", () -> describe(constant()));
        show("capturing", () -> describe((Supplier<String>) () -> text + wide));
        show("marked", () -> describe((Runnable & Marker & Serializable) () -> LOG.add(text)));
        show("bridged", () -> describe((Both) () -> text) + ((Loose) (Both) () -> text).get());
        show("one instance", () -> constant() == constant());
        Supplier<Supplier<String>> outer = () -> () -> text;
        show("one class", () -> (outer.get() == outer.get()) + " " + (outer.get().getClass() == outer.get().getClass()));
        show("hidden frames", () -> Arrays.stream(new Throwable().getStackTrace()).map(f -> f.getMethodName().replaceAll("\\d", "")).toList());
    }

    static long twice(long value) { return 2 * value; }
    static double same(double value) { return value; }
    static <T> T any(T value) { return value; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        show("widen", () -> ((IntToDoubleFunction) CompilerCallSites::twice).applyAsDouble(3));
        show("unbox and widen", () -> ((Function<Character, Object>) CompilerCallSites::same).apply('a'));
        show("unbox null", () -> ((Function<Integer, Long>) CompilerCallSites::twice).apply(null));
        show("box and unbox", () -> ((IntToLongFunction) CompilerCallSites::any).applyAsLong(5));
        show("boolean", () -> ((Predicate<Boolean>) CompilerCallSites::any).test(true));
        show("comparable", () -> ((IntFunction<Comparable<Integer>>) Math::abs).apply(-4));
        show("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        show("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        show("dropped result", () -> { ((LongConsumer) CompilerCallSites::twice).accept(1); return "ok"; });
        show("constructor", () -> ((Function<String, StringBuilder>) StringBuilder::new).apply("made"));
        show("array", () -> ((IntFunction<int[]>) int[]::new).apply(3).length);
        show("interface", () -> ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1)) + " " + ((Supplier<Object>) List::of).get());
        show("inherited", () -> ((Function<Stack<?>, Object>) Stack::size).apply(new Stack<>()) + " " + ((Function<Marker, Object>) Marker::getClass).apply((Runnable & Marker) () -> {}).getClass());
    }

    static Object copy(Object value) {
        try {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(value);
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }

    interface Saved<T, R> extends Function<T, R>, Serializable {}

    @SuppressWarnings("unchecked")
    static void serialization() {
        double factor = 1.5;
        List<Saved<String, Object>> all = List.of(s -> s.length() * factor, String::length, StringBuilder::new, "x"::concat, CharSequence::isEmpty);
        for (Saved<String, Object> each : all) show("copied", () -> ((Saved<String, Object>) copy(each)).apply("abc"));
        show("comparator", () -> ((Comparator<String>) copy(Comparator.comparing((Saved<String, Integer>) String::length))).compare("ab", "c"));
    }

    interface Noisy { boolean X = LOG.add("Noisy"); void run(); default void extra() {} }
    interface Quiet { boolean X = LOG.add("Quiet"); void run(); }
    interface Broken { int X = Integer.parseInt("x"); void run(); default void extra() {} }
    static class Lazy { static { LOG.add("Lazy"); } static void run() {} }

    static void initialization() {
        show("with a default method", () -> (Noisy) Lazy::run != null);
        show("without", () -> (Quiet) Lazy::run != null);
        show("called", () -> { ((Quiet) Lazy::run).run(); return "ok"; });
        show("failing", () -> (Broken) Lazy::run);
    }

    record Loud(String text) {
        @Override public String toString() { LOG.add("toString " + text); return text; }
        @Override public int hashCode() { LOG.add("hashCode " + text); return 7; }
        @Override public boolean equals(Object other) { LOG.add("equals " + text); return !text.equals("odd"); }
    }

    static String escape(String text) {
        StringBuilder out = new StringBuilder();
        text.chars().forEach(c -> out.append(c >= ' ' && c < 127 ? String.valueOf((char) c) : "<" + c + ">"));
        return out.toString();
    }

    static void concatenation() {
        byte b = -128; short s = -32768; int i = Integer.MIN_VALUE; long l = Long.MIN_VALUE; float f = 1.5e10f; double d = -0.0;
        char narrow = '\u00ff', wide = '\u20ac'; boolean yes = LOG.isEmpty(); String none = null, empty = "", euro = "\u20ac\ud83d"; Integer box = 0;
        show("primitives", () -> b + "," + s + "," + i + "," + l + "," + f + "," + d + "," + yes + !yes + box + (i - i) + (l - 1));
        show("widths", () -> escape(narrow + "|" + none) + escape("\u00e9" + wide + i + none + yes) + escape(empty + narrow + euro + "\u00e9") + escape("\u20ac" + l));
        show("stays compact", () -> ("a" + narrow).equals("a\u00ff") + " " + (empty + euro.charAt(0)).equals("\u20ac"));
        show("marks", () -> escape("\u0001" + i + "\u0002\u0000" + none));
        show("order", () -> new Loud("a") + "-" + f + new Loud(null) + new Loud("c"));
        show("fresh", () -> ((empty + empty) == empty) + " " + ((euro + empty) == euro) + " " + (("" + none) == "null") + " " + (("" + yes) == "true"));
        show("long", () -> { String all = ""; for (int n = 0; n < 18; n++) all = all + n + all; return all.length() + " " + all.hashCode(); });
    }

    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long l, float f, double d, String text, int[] none) {}
    record Three(Loud a, Object b, Loud c) {}

    static void records() {
        Supplier<All> all = () -> new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, 0.0, "t", null);
        Function<String, Three> three = middle -> new Three(new Loud("a"), middle == null ? null : new Loud(middle), new Loud("c"));
        show("empty", () -> new Empty() + " " + new Empty().hashCode() + " " + new Empty().equals(new Empty()) + " " + new Empty().equals(null));
        show("all", () -> all.get() + " " + all.get().hashCode() + " " + all.get().equals(all.get()) + " " + all.get().equals("t"));
        show("frames below a component", () -> {
            record Holder(Object part) {}
            List<String> callers = new ArrayList<>();
            Object part = new Object() {
                @Override public int hashCode() { callers.add(new Throwable().getStackTrace()[1].getClassName()); return 0; }
                @Override public boolean equals(Object other) { return callers.add(new Throwable().getStackTrace()[1].getClassName()); }
            };
            return new Holder(part).hashCode() + " " + new Holder(part).equals(new Holder("")) + " " + callers;
        });
        show("signed zero", () -> all.get().equals(new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 40, Float.NaN, -0.0, "t", null)));
        show("toString", () -> three.apply("b").toString());
        show("hashCode", () -> three.apply("b").hashCode() + " " + three.apply(null).hashCode());
        show("equals", () -> three.apply("b").equals(three.apply(null)) + " " + three.apply("odd").equals(three.apply("b")) + " " + three.apply(null).equals(three.apply("b")));
        record Local<T>(T value) {}
        show("local", () -> new Local<>(new Local<>(null)));
    }
}
