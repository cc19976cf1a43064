// jdk: 21+
// Switches over types, strings and boxes, with guards that restart the search.
public class PatternSwitches {
    enum Color { RED, GREEN }
    record Pair(Object first, Object second) {}

    static String kind(Object value) {
        return switch (value) {
            case null -> "null";
            case Integer i when i > 9 -> "large";
            case String s when s.isEmpty() -> "empty";
            case Integer i -> "small";
            case Pair(String a, Integer b) -> "named number";
            case Pair(Object a, Pair b) -> "nested";
            case int[] array when array.length > 0 -> "ints";
            case CharSequence text -> "text";
            case Color c when c == Color.RED -> "red";
            default -> "other";
        };
    }

    static int text(String value) {
        return switch (value) { case "a", "b" -> 1; case String s when s.length() > 1 -> 2; case "c" -> 3; case String s -> 4; };
    }

    static int letter(Character value) {
        return switch (value) { case 'a' -> 1; case Character c when c > 'x' -> 2; case 'b' -> 3; default -> 4; };
    }

    static int number(Integer value) {
        return switch (value) { case -70000 -> 1; case null -> 2; case Integer i when i > 0 -> 3; default -> 4; };
    }

    public static void main(String[] args) {
        for (Object value : new Object[] {null, 10, 1, "", "s", new Pair("a", 1), new Pair(1, new Pair(2, 3)), new Pair(1, 2),
                new int[1], new int[0], new StringBuilder(), Color.RED, Color.GREEN, 1L}) {
            System.out.println(kind(value));
        }
        for (String value : new String[] {"a", "b", "c", "cc", "d"}) System.out.println(text(value));
        for (char value : "abcz".toCharArray()) System.out.println(letter(value));
        for (Integer value : new Integer[] {-70000, null, 5, -5}) System.out.println(number(value));
    }
}
