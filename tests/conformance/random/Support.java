import java.util.function.IntConsumer;

/** What every generated method shares: its inputs, the checksum, and the loop that makes it hot. */
class Support {
    static final int ROUNDS = 3000;
    static final long[] EDGES = {
        0, 1, -1, 31, 32, 63, 64, 127, -128, 255, 32767, -32768, 65535,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE,
    };
    static final double[] FLOATING_EDGES = {
        0.0, -0.0, 0.5, -1.5, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY,
        Float.MIN_VALUE, Float.MAX_VALUE, Double.MIN_VALUE, 0x1p31, -0x1p63,
    };

    static int round;
    static long checksum, noise;
    static int faults;

    static class Box {
        boolean booleanField;
        byte byteField = -7;
        char charField = 'q';
        short shortField = 300;
        int intField = 77_777;
        long longField = -1L << 40;
        float floatField = 1.25f;
        double doubleField = -0.1;
        Box next = this;

        Box() {}

        Box(int number, double amount, Box next) {
            intField = number;
            doubleField = amount;
            this.next = next;
        }

        void report() {
            mix(booleanField);
            mix(byteField ^ charField << 8 ^ (long) shortField << 24);
            mix(intField ^ longField);
            mix(floatField);
            mix(doubleField);
        }
    }

    static class Fault extends RuntimeException {
        private static final long serialVersionUID = 1;

        Fault(int code) {
            super("fault " + code);
        }
    }

    static void mix(long value) {
        checksum = (checksum ^ value ^ checksum >>> 29) * 0x9E3779B97F4A7C15L;
    }

    // doubleToLongBits gives all NaNs one pattern; which NaN an operation yields is not specified.
    static void mix(double value) {
        mix(Double.doubleToLongBits(value));
    }

    static void mix(float value) {
        mix(Float.floatToIntBits(value));
    }

    static void mix(boolean value) {
        mix(value ? 1231 : 1237);
    }

    /** Messages and stack traces are slow to build, so only some faults have theirs read. */
    static void caught(Throwable fault) {
        mix(fault.getClass().getName().hashCode());
        if (faults++ % 13 == 0) inspect(fault);
    }

    static void inspect(Throwable fault) {
        mix(String.valueOf(fault.getMessage()).hashCode());
        for (StackTraceElement frame : fault.getStackTrace()) {
            mix(frame.getClassName().hashCode() ^ frame.getMethodName().hashCode());
            mix(frame.getLineNumber());
        }
    }

    /** Hides a constant from javac, which would fold it. */
    static <T> T opaque(T value) {
        return value;
    }

    static <T> T rarelyNull(T value) {
        return round % 53 == 52 ? null : value;
    }

    static long anyLong() {
        noise = noise * 6364136223846793005L + 1442695040888963407L;
        int kind = (int) (noise >>> 61);
        if (kind == 0) return EDGES[(int) (noise >>> 33) % EDGES.length];
        return kind < 4 ? noise << 3 >> 58 : Long.rotateLeft(noise, 29);
    }

    static double anyDouble() {
        long bits = anyLong();
        if ((noise >>> 40 & 7) == 0) return FLOATING_EDGES[(int) (noise >>> 43) % FLOATING_EDGES.length];
        return (int) bits / 8.0;
    }

    /** Prints one line for a method, which depends on no other method. */
    static void exercise(String name, IntConsumer method) {
        checksum = noise = name.hashCode();
        faults = 0;
        for (round = 0; round < ROUNDS; round++) {
            try {
                method.accept(round);
            } catch (RuntimeException | LinkageError fault) {
                caught(fault);
            }
        }
        System.out.println(name + " " + Long.toHexString(checksum) + " after " + faults + " faults");
    }
}
