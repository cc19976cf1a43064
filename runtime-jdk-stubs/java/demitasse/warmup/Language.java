package demitasse.warmup;

import static demitasse.warmup.Warmup.out;
import static demitasse.warmup.Warmup.show;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Numbers, exceptions, reflection and method handles. */
final class Language {
    enum Size { SMALL, LARGE }

    record Item(String name, int count, double price, Size size) {}

    /** Something to reflect on. */
    public static final class Sample {
        public int count;
        public String name = "";

        public String describe(String prefix, int times) {
            return prefix.repeat(times) + name;
        }

        public static void main(String[] arguments) {}
    }

    private Language() {}

    static void run() throws ReflectiveOperationException {
        numbers();
        exceptions();
        reflection();
        methodHandles();
        Item item = new Item("tea", 2, 1.5, Size.valueOf("SMALL"));
        show(item, item.equals(item), item.hashCode(), Objects.hash(item, 1), Size.values()[1].compareTo(Size.SMALL));
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        show(new WeakReference<>(item).get(), new SoftReference<>(item).get(), new PhantomReference<>(item, queue));
        show(queue.poll(), System.currentTimeMillis(), System.nanoTime(), Runtime.getRuntime().freeMemory());
    }

    private static void numbers() {
        show(Integer.parseInt("-12"), Long.parseLong("12345678901"), Double.parseDouble("1.5e3"), Float.valueOf("2.5"));
        show((byte) 1, (short) 2, 'c', true, 1 / 3.0, 1e21, Integer.toHexString(255), Long.toBinaryString(5));
        show(Math.pow(2, 0.5), Math.sqrt(2), Math.sin(1), Math.cos(1), Math.log(2), Math.log10(2), Math.exp(1));
        show(Math.round(2.5), Math.floor(2.5), Math.ceil(2.5), Math.abs(-1), Math.floorMod(-1, 3), Math.hypot(3, 4));
        out.print(1);
        out.println(1L);
        out.println(1.5);
        out.println('c');
        out.println(true);
        out.println();
        BigInteger large = new BigInteger("123456789012345678901234567890").multiply(BigInteger.TWO.pow(70));
        show(large.add(BigInteger.ONE).divide(BigInteger.valueOf(7)).mod(large).gcd(large), large.subtract(large));
        BigDecimal price = new BigDecimal("19.99").multiply(BigDecimal.valueOf(1.075)).add(BigDecimal.TEN);
        show(price.setScale(2, RoundingMode.HALF_UP), price.divide(new BigDecimal(7), MathContext.DECIMAL64));
        show(price.divide(BigDecimal.TEN, 4, RoundingMode.HALF_EVEN).stripTrailingZeros().toPlainString());
        Random random = new Random();
        show(random.nextInt(6), random.nextDouble(), random.nextBoolean(), random.nextLong(), random.nextGaussian());
        show(new Random(1).ints(3, 0, 9).sum(), Math.random(), ThreadLocalRandom.current().nextInt(1, 7));
        show(new SplittableRandom().nextInt(6));
    }

    private static void exceptions() {
        List<Runnable> failures = List.of(
                () -> Integer.parseInt("one"),
                () -> "".charAt(1),
                () -> List.of().get(0),
                () -> List.of().add(1),
                () -> List.of().iterator().next(),
                () -> show((new int[0])[0]),
                () -> show((String) (Object) out),
                () -> show(1 / "".length()),
                () -> System.getProperties().get(out).hashCode(),
                () -> Size.valueOf("HUGE"));
        for (Runnable failure : failures) {
            try {
                failure.run();
            } catch (RuntimeException thrown) {
                Exception wrapper = new IllegalStateException(thrown.getMessage(), thrown);
                wrapper.addSuppressed(new AssertionError(thrown.getStackTrace().length));
                wrapper.printStackTrace(out);
            }
        }
    }

    private static void reflection() throws ReflectiveOperationException {
        Class<?> type = Class.forName(Sample.class.getName());
        Object sample = type.getConstructor().newInstance();
        show(type, type.getSimpleName(), type.getCanonicalName(), type.getPackageName(), type.getModule());
        for (Field field : type.getDeclaredFields()) {
            field.setAccessible(true);
            field.set(sample, field.get(sample));
            show(field, Modifier.toString(field.getModifiers()));
        }
        Method describe = type.getMethod("describe", String.class, int.class);
        show(describe, describe.invoke(sample, "a", 1), type.getDeclaredMethods().length, type.getMethods().length);
        type.getDeclaredMethod("main", String[].class).invoke(null, Array.newInstance(String.class, 0));
        try {
            describe.invoke(sample, "a", -1);
        } catch (InvocationTargetException expected) {
            show(expected.getCause(), Item.class.getRecordComponents()[0], describe.getAnnotations().length);
        }
    }

    private static void methodHandles() throws ReflectiveOperationException {
        MethodType type = MethodType.methodType(String.class, String.class, int.class);
        MethodHandle describe = MethodHandles.publicLookup().findVirtual(String.class, "repeat", type.dropParameterTypes(0, 1));
        try {
            show((String) describe.invokeExact("a", 2), describe.bindTo("b").invoke(1));
            show(MethodHandles.insertArguments(describe, 1, 3).invokeWithArguments("c"));
        } catch (Throwable thrown) {
            throw new InvocationTargetException(thrown);
        }
    }
}
