// Scaling: the scale sets how many classes stay loaded. Half share one loader, and half have a loader each.
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class LoadedClasses {
    /** Each copy of this class has other digits in its name. */
    public static class Step0000000 implements IntUnaryOperator {
        static final int[] CALLS = new int[1];

        public int applyAsInt(int value) { return value * 31 + ++CALLS[0] + getClass().getName().hashCode(); }
    }

    static class Copier extends ClassLoader {
        Copier() { super(LoadedClasses.class.getClassLoader()); }

        Class<?> copy(String template, int number) {
            String renamed = template.replace("Step0000000", "Step" + (1_000_000 + number));
            byte[] bytes = renamed.getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    public static void main(String[] args) throws Exception {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int count = (int) Math.ceil(4000 * scale);
        String template;
        try (InputStream in = LoadedClasses.class.getResourceAsStream("LoadedClasses$Step0000000.class")) {
            template = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        Copier shared = new Copier();
        List<IntUnaryOperator> steps = new ArrayList<>();
        for (int number = 0; number < count; number++) {
            Class<?> type = (number % 2 == 0 ? shared : new Copier()).copy(template, number);
            steps.add((IntUnaryOperator) type.getConstructor().newInstance());
        }
        int checksum = 0;
        for (int pass = 0; pass < 3; pass++) {
            for (IntUnaryOperator step : steps) checksum = step.applyAsInt(checksum);
            System.gc();
        }
        System.out.println(steps.size() + " classes, checksum " + checksum);
    }
}
