import java.util.Random;
import java.util.function.DoubleBinaryOperator;

/** StrictMath is specified to the bit, for arguments of every size and near every place where an algorithm changes. */
public class StrictMathBits {
    static final double[] SPECIAL = {
        0.0, -0.0, 1, -1, 2, 0.5, 22, 709.8, 710, 710.4758600739439, 1e22, Double.MIN_VALUE, Double.MAX_VALUE,
        Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Math.scalb(6381956970095103.0, 797),
    };

    static double argument(Random random) {
        double unit = 2 * random.nextDouble() - 1;
        return switch (random.nextInt(7)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> unit;
            case 2 -> Math.scalb(unit, random.nextInt(140) - 70);
            case 3 -> 1 + Math.scalb(unit, -random.nextInt(50));
            case 4 -> random.nextInt(1 << random.nextInt(24)) * Math.PI / 4 * (1 + Math.scalb(unit, -random.nextInt(60)));
            case 5 -> SPECIAL[random.nextInt(SPECIAL.length)];
            default -> unit * 720;
        };
    }

    static void digest(String name, DoubleBinaryOperator function) {
        Random random = new Random(1);
        long sum = 0;
        for (int i = 0; i < 10_000; i++) {
            sum = 31 * sum + Double.doubleToLongBits(function.applyAsDouble(argument(random), argument(random)));
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    public static void main(String[] args) {
        digest("sin", (x, y) -> StrictMath.sin(x));
        digest("cos", (x, y) -> StrictMath.cos(x));
        digest("tan", (x, y) -> StrictMath.tan(x));
        digest("asin", (x, y) -> StrictMath.asin(x));
        digest("acos", (x, y) -> StrictMath.acos(x));
        digest("atan", (x, y) -> StrictMath.atan(x));
        digest("atan2", StrictMath::atan2);
        digest("sinh", (x, y) -> StrictMath.sinh(x));
        digest("cosh", (x, y) -> StrictMath.cosh(x));
        digest("tanh", (x, y) -> StrictMath.tanh(x));
        digest("exp", (x, y) -> StrictMath.exp(x));
        digest("expm1", (x, y) -> StrictMath.expm1(x));
        digest("log", (x, y) -> StrictMath.log(x));
        digest("log10", (x, y) -> StrictMath.log10(x));
        digest("log1p", (x, y) -> StrictMath.log1p(x));
        digest("pow", StrictMath::pow);
        digest("remainder", StrictMath::IEEEremainder);
        System.out.println(Math.pow(1, Double.NaN) + " " + Math.pow(-1, 1 / 0.0) + " " + Math.pow(Double.NaN, 0));
        System.out.println(Math.pow(10, 15) + " " + Math.exp(1) + " " + Math.log(0) + " " + Math.sin(-0.0));
    }
}
