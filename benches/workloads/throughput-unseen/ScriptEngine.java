// Virtual dispatch, boxing and exceptions for control: an interpreter that walks a syntax tree.
import java.util.*;

public class ScriptEngine {
    static class Scope {
        final Map<String, Object> names = new HashMap<>();
        final Scope outer;

        Scope(Scope outer) { this.outer = outer; }

        Scope holder(String name) { return outer == null || names.containsKey(name) ? this : outer.holder(name); }
    }

    static class Return extends RuntimeException {
        final transient Object value;

        Return(Object value) {
            super(null, null, false, false);
            this.value = value;
        }
    }

    interface Node { Object run(Scope scope); }

    record Literal(Object value) implements Node {
        public Object run(Scope scope) { return value; }
    }

    record Name(String name) implements Node {
        public Object run(Scope scope) { return scope.holder(name).names.get(name); }
    }

    record Assign(String name, Node value) implements Node {
        public Object run(Scope scope) { return scope.holder(name).names.put(name, value.run(scope)); }
    }

    record Operator(char symbol, Node left, Node right) implements Node {
        public Object run(Scope scope) {
            long a = (Long) left.run(scope), b = (Long) right.run(scope);
            return switch (symbol) {
                case '+' -> a + b;
                case '-' -> a - b;
                case '%' -> a % b;
                default -> a < b;
            };
        }
    }

    record If(Node test, Node then) implements Node {
        public Object run(Scope scope) { return (Boolean) test.run(scope) ? then.run(scope) : null; }
    }

    record While(Node test, List<Node> body) implements Node {
        public Object run(Scope scope) {
            while ((Boolean) test.run(scope)) for (Node statement : body) statement.run(scope);
            return null;
        }
    }

    record Give(Node value) implements Node {
        public Object run(Scope scope) { throw new Return(value.run(scope)); }
    }

    record Call(List<Node> body, Node argument) implements Node {
        public Object run(Scope scope) {
            Scope inner = new Scope(scope);
            inner.names.put("n", argument.run(scope));
            try {
                for (Node statement : body) statement.run(inner);
                return null;
            } catch (Return done) {
                return done.value;
            }
        }
    }

    static Node of(Object it) { return it instanceof Node node ? node : it instanceof String name ? new Name(name) : new Literal(it); }

    static Node op(Object left, char symbol, Object right) { return new Operator(symbol, of(left), of(right)); }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        List<Node> fibonacci = new ArrayList<>();
        fibonacci.add(new If(op("n", '<', 2L), new Give(of("n"))));
        fibonacci.add(new Give(op(new Call(fibonacci, op("n", '-', 1L)), '+', new Call(fibonacci, op("n", '-', 2L)))));
        Scope globals = new Scope(null);
        globals.names.putAll(Map.of("i", 0L, "total", 0L));
        Node add = new Assign("total", op("total", '+', new Call(fibonacci, op("i", '%', 6L))));
        new While(op("i", '<', (long) (30_000 * scale)), List.of(add, new Assign("i", op("i", '+', 1L)))).run(globals);
        System.out.println(globals.names.get("total"));
    }
}
