// Arbitrary precision: digits of pi, exact fractions, modular powers, and loan schedules in BigDecimal.
import java.math.*;
import java.util.Random;

public class BigNumbers {
    /** The arc tangent of 1/n, scaled by unit. */
    static BigInteger arcCotangent(int n, BigInteger unit) {
        BigInteger power = unit.divide(BigInteger.valueOf(n)), sum = power, square = BigInteger.valueOf((long) n * n);
        for (int k = 1; power.signum() != 0; k++) {
            power = power.divide(square);
            BigInteger term = power.divide(BigInteger.valueOf(2L * k + 1));
            sum = k % 2 == 1 ? sum.subtract(term) : sum.add(term);
        }
        return sum;
    }

    static String pi(int digits) {
        BigInteger unit = BigInteger.TEN.pow(digits + 10);
        BigInteger quarter = arcCotangent(5, unit).shiftLeft(2).subtract(arcCotangent(239, unit));
        return quarter.shiftLeft(2).toString().substring(0, digits);
    }

    record Fraction(BigInteger above, BigInteger below) {
        Fraction plus(Fraction other) {
            BigInteger top = above.multiply(other.below).add(other.above.multiply(below));
            BigInteger bottom = below.multiply(other.below), common = top.gcd(bottom);
            return new Fraction(top.divide(common), bottom.divide(common));
        }
    }

    static Fraction harmonic(int terms) {
        Fraction sum = new Fraction(BigInteger.ZERO, BigInteger.ONE);
        for (int n = 1; n <= terms; n++) sum = sum.plus(new Fraction(BigInteger.ONE, BigInteger.valueOf(n)));
        return sum;
    }

    static final BigInteger MODULUS = BigInteger.ONE.shiftLeft(521).subtract(BigInteger.ONE);

    static BigInteger agreeOnKey(Random random) {
        BigInteger base = BigInteger.valueOf(3);
        BigInteger mine = new BigInteger(128, random), yours = new BigInteger(128, random);
        BigInteger key = base.modPow(mine, MODULUS).modPow(yours, MODULUS);
        if (!key.equals(base.modPow(yours, MODULUS).modPow(mine, MODULUS))) throw new IllegalStateException();
        return key;
    }

    static BigDecimal interestPaid(BigDecimal principal, BigDecimal yearlyPercent, int months) {
        BigDecimal rate = yearlyPercent.divide(BigDecimal.valueOf(1200), MathContext.DECIMAL64);
        BigDecimal growth = BigDecimal.ONE.add(rate).pow(months, MathContext.DECIMAL128);
        BigDecimal payment =
                principal.multiply(rate).multiply(growth).divide(growth.subtract(BigDecimal.ONE), 2, RoundingMode.UP);
        BigDecimal paid = BigDecimal.ZERO;
        for (BigDecimal owed = principal; owed.signum() > 0; ) {
            BigDecimal interest = owed.multiply(rate).setScale(2, RoundingMode.HALF_EVEN);
            paid = paid.add(interest);
            owed = owed.add(interest).subtract(payment);
        }
        return paid;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int rounds = (int) Math.ceil(10 * scale);
        Random random = new Random(17);
        long checksum = 0;
        BigDecimal interest = BigDecimal.ZERO;
        for (int round = 0; round < rounds; round++) {
            checksum = checksum * 31 + pi(500 + round % 10).hashCode();
            checksum = checksum * 31 + harmonic(100 + round % 10).above().hashCode();
            checksum = checksum * 31 + agreeOnKey(random).longValue();
            for (int loan = 0; loan < 8; loan++) {
                BigDecimal principal = BigDecimal.valueOf(5_000_000 + random.nextInt(40_000_000), 2);
                interest = interest.add(interestPaid(principal, BigDecimal.valueOf(150 + random.nextInt(600), 2), 300));
            }
        }
        System.out.println("pi starts " + pi(30) + ", interest " + interest + ", checksum " + checksum);
    }
}
