// Trees of records: differentiates formulas and rewrites them by type patterns until no rule applies.
import java.util.*;
import java.util.function.UnaryOperator;

public class SymbolicAlgebra {
    sealed interface Term permits Constant, Variable, Sum, Product, Power {}
    record Constant(long value) implements Term {}
    record Variable(String name) implements Term {}
    record Sum(Term left, Term right) implements Term {}
    record Product(Term left, Term right) implements Term {}
    record Power(Term base, int exponent) implements Term {}

    static final Term ZERO = new Constant(0), ONE = new Constant(1);

    enum Rule implements UnaryOperator<Term> {
        FOLD {
            public Term apply(Term term) {
                if (term instanceof Sum s && s.left() instanceof Constant a && s.right() instanceof Constant b) {
                    return new Constant(a.value() + b.value());
                }
                if (term instanceof Product p && p.left() instanceof Constant a && p.right() instanceof Constant b) {
                    return new Constant(a.value() * b.value());
                }
                return term;
            }
        },
        CONSTANT_FIRST {
            public Term apply(Term term) {
                if (term instanceof Sum s && s.right() instanceof Constant) return new Sum(s.right(), s.left());
                if (term instanceof Product p && p.right() instanceof Constant) return new Product(p.right(), p.left());
                return term;
            }
        },
        IDENTITY {
            public Term apply(Term term) {
                if (term instanceof Sum s && ZERO.equals(s.left())) return s.right();
                if (term instanceof Product p && ONE.equals(p.left())) return p.right();
                if (term instanceof Product p && ZERO.equals(p.left())) return ZERO;
                if (term instanceof Power p && p.exponent() < 2) return p.exponent() == 0 ? ONE : p.base();
                return term;
            }
        },
        COLLECT {
            public Term apply(Term term) {
                if (term instanceof Sum s && s.left().equals(s.right())) return new Product(new Constant(2), s.left());
                if (term instanceof Product p && p.left().equals(p.right())) return new Power(p.left(), 2);
                if (term instanceof Product p && p.left() instanceof Constant a
                        && p.right() instanceof Product q && q.left() instanceof Constant b) {
                    return new Product(new Constant(a.value() * b.value()), q.right());
                }
                return term;
            }
        }
    }

    static final Map<Rule, Integer> USES = new EnumMap<>(Rule.class);

    static Term mapChildren(Term term, UnaryOperator<Term> change) {
        if (term instanceof Sum s) return new Sum(change.apply(s.left()), change.apply(s.right()));
        if (term instanceof Product p) return new Product(change.apply(p.left()), change.apply(p.right()));
        if (term instanceof Power p) return new Power(change.apply(p.base()), p.exponent());
        return term;
    }

    static Term rewrite(Term term) {
        for (Rule rule : Rule.values()) {
            Term rewritten = rule.apply(term);
            if (rewritten != term) {
                USES.merge(rule, 1, Integer::sum);
                return rewrite(rewritten);
            }
        }
        return term;
    }

    static Term simplify(Term term) {
        return rewrite(mapChildren(term, SymbolicAlgebra::simplify));
    }

    static Term derive(Term term, String by) {
        if (term instanceof Variable v) return v.name().equals(by) ? ONE : ZERO;
        if (term instanceof Sum) return mapChildren(term, child -> derive(child, by));
        if (term instanceof Product p) {
            return new Sum(new Product(derive(p.left(), by), p.right()), new Product(p.left(), derive(p.right(), by)));
        }
        if (term instanceof Power p) {
            Term outer = new Product(new Constant(p.exponent()), new Power(p.base(), p.exponent() - 1));
            return new Product(outer, derive(p.base(), by));
        }
        return ZERO;
    }

    static long evaluate(Term term, Map<String, Long> values) {
        if (term instanceof Constant c) return c.value();
        if (term instanceof Variable v) return values.get(v.name());
        if (term instanceof Sum s) return evaluate(s.left(), values) + evaluate(s.right(), values);
        if (term instanceof Product p) return evaluate(p.left(), values) * evaluate(p.right(), values);
        Power power = (Power) term;
        long base = evaluate(power.base(), values), result = 1;
        for (int i = 0; i < power.exponent(); i++) result *= base;
        return result;
    }

    static Term invent(Random random, int depth) {
        return switch (depth == 0 ? 5 + random.nextInt(3) : random.nextInt(5)) {
            case 0, 1 -> new Sum(invent(random, depth - 1), invent(random, depth - 1));
            case 2, 3 -> new Product(invent(random, depth - 1), invent(random, depth - 1));
            case 4 -> new Power(invent(random, depth - 1), 2 + random.nextInt(2));
            case 5 -> new Constant(random.nextInt(5));
            default -> new Variable(random.nextBoolean() ? "x" : "y");
        };
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int formulas = (int) Math.ceil(400 * scale);
        Random random = new Random(29);
        Map<String, Long> point = Map.of("x", 3L, "y", -2L);
        long checksum = 0;
        for (int i = 0; i < formulas; i++) {
            Term slope = derive(simplify(derive(invent(random, 5), "x")), "y");
            long value = evaluate(simplify(slope), point);
            if (value != evaluate(slope, point)) throw new IllegalStateException("a rule changed " + slope);
            checksum = checksum * 31 + value;
        }
        System.out.println(formulas + " formulas, rules " + USES + ", checksum " + checksum);
    }
}
