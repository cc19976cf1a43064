// One class file in two loaders makes two classes, each with its own static fields.
import java.io.IOException;
import java.io.InputStream;

public class TwoLoaders {
    public static class Counter {
        static int count;

        public Counter() {
            System.out.println(getClass().getClassLoader().getName() + " has made " + ++count);
        }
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

    public static void main(String[] args) throws Exception {
        Class<?> left = new Isolating("left").define("TwoLoaders$Counter");
        Class<?> right = new Isolating("right").define("TwoLoaders$Counter");
        left.getConstructor().newInstance();
        left.getConstructor().newInstance();
        Object counter = right.getConstructor().newInstance();
        System.out.println("same name: " + left.getName().equals(right.getName()));
        System.out.println("right's counter is one of left's: " + left.isInstance(counter));
    }
}
