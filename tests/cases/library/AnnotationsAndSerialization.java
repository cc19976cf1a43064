// Annotations, generic signatures and parameters through reflection; and serialization, which leans on them.
// javac: -parameters
import java.io.*;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Supplier;

public class AnnotationsAndSerialization {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Mark {
        int count() default 7;
        long big() default 1L << 40;
        float ratio() default 0.5f;
        double fine() default 1e-9;
        String[] words() default {"a", "b"};
        Class<?> type() default int[].class;
        ElementType kind() default ElementType.FIELD;
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.TYPE_USE)
    @interface Use { int value(); }

    @Mark(count = 1)
    abstract static class Shelf<T extends Comparable<T>> extends @Use(1) AbstractList<T> {
        @Mark(count = 2) Map<String, @Use(2) ? super T> index;

        @Mark(count = 3)
        abstract <E extends Exception> @Use(3) List<T[]> take(@Mark(count = 4) final int first, long... rest) throws E;
    }

    record Pair<A>(@Mark(count = 5) @Use(5) A left, int right) implements Serializable {}

    static class Base {
        String made = "by the constructor";
    }

    @SuppressWarnings("serial")
    static class Node extends Base implements Serializable {
        static int count = 1;
        final long id;
        transient int cache = 9;
        Node next = this;
        Thread.State state = Thread.State.NEW;

        Node(long id) { this.id = id; made = "later"; }
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static int count(AnnotatedElement element) { return element.getAnnotation(Mark.class).count(); }

    static int use(AnnotatedElement type) { return type.getAnnotation(Use.class).value(); }

    public static void main(String[] args) throws Exception {
        Mark mark = Shelf.class.getAnnotation(Mark.class);
        System.out.println(List.of(mark.count(), mark.big(), mark.ratio(), mark.fine(), List.of(mark.words()), mark.type(), mark.kind()));
        Field index = Shelf.class.getDeclaredField("index");
        Method take = Shelf.class.getDeclaredMethod("take", int.class, long[].class);
        RecordComponent left = Pair.class.getRecordComponents()[0];
        System.out.println(List.of(count(index), count(take), count(take.getParameters()[0]), count(left), count(left.getAccessor())));
        AnnotatedType wildcard = ((AnnotatedParameterizedType) index.getAnnotatedType()).getAnnotatedActualTypeArguments()[1];
        System.out.println(List.of(use(Shelf.class.getAnnotatedSuperclass()), use(wildcard), use(take.getAnnotatedReturnType()), use(left.getAnnotatedType())));
        System.out.println(Shelf.class.toGenericString() + "\n" + index.toGenericString() + "\n" + take.toGenericString());
        System.out.println(Arrays.toString(take.getParameters()) + " " + left.getGenericType());

        Node node = copy(new Node(42));
        System.out.println(List.of(node.id, node.cache, node.next == node, node.state, node.made));
        System.out.println(ObjectStreamClass.lookup(Node.class) + " " + ObjectStreamClass.lookup(int[].class));
        System.out.println(copy(new Pair<>(new TreeMap<>(Map.of("k", List.of(1.5))), 2)) + " " + copy(mark).equals(mark));
        System.out.println(copy((Supplier<String> & Serializable) () -> "lambda " + args.length).get());
        System.out.println(copy(new IOException("copied")).getStackTrace()[0]);
    }
}
