// Parsing: a recursive-descent JSON reader and a pretty-printer, over maps, lists and boxed numbers.
import java.util.*;

public class JsonDocuments {
    static final class Reader {
        private final String text;
        private int position;

        Reader(String text) { this.text = text; }

        private char peek() {
            while (Character.isWhitespace(text.charAt(position))) position++;
            return text.charAt(position);
        }

        private boolean accept(char expected) {
            if (peek() != expected) return false;
            position++;
            return true;
        }

        private void expect(char expected) {
            if (!accept(expected)) throw new IllegalArgumentException("expected " + expected + " at " + position);
        }

        Object value() {
            return switch (peek()) {
                case '{' -> object();
                case '[' -> array();
                case '"' -> string();
                case 't' -> keyword("true", true);
                case 'f' -> keyword("false", false);
                case 'n' -> keyword("null", null);
                default -> number();
            };
        }

        private Object keyword(String word, Boolean meaning) {
            if (!text.startsWith(word, position)) throw new IllegalArgumentException("bad word at " + position);
            position += word.length();
            return meaning;
        }

        private Map<String, Object> object() {
            Map<String, Object> members = new LinkedHashMap<>();
            expect('{');
            if (accept('}')) return members;
            do {
                String key = string();
                expect(':');
                members.put(key, value());
            } while (accept(','));
            expect('}');
            return members;
        }

        private List<Object> array() {
            List<Object> items = new ArrayList<>();
            expect('[');
            if (accept(']')) return items;
            do items.add(value()); while (accept(','));
            expect(']');
            return items;
        }

        private String string() {
            expect('"');
            StringBuilder result = new StringBuilder();
            for (char c; (c = text.charAt(position++)) != '"'; ) {
                if (c == '\\' && (c = text.charAt(position++)) == 'u') {
                    c = (char) Integer.parseInt(text, position, position += 4, 16);
                }
                result.append(c);
            }
            return result.toString();
        }

        private Number number() {
            int start = position;
            while ("+-.0123456789".indexOf(text.charAt(position)) >= 0) position++;
            String digits = text.substring(start, position);
            if (digits.contains(".")) return Double.valueOf(digits);
            return Long.valueOf(digits);
        }
    }

    static void write(Object value, StringBuilder out, int depth) {
        if (value instanceof Map<?, ?> members) {
            String separator = "\n";
            out.append('{');
            for (Map.Entry<?, ?> member : members.entrySet()) {
                write(member.getKey(), out.append(separator).append("  ".repeat(depth + 1)), 0);
                write(member.getValue(), out.append(": "), depth + 1);
                separator = ",\n";
            }
            out.append('}');
        } else if (value instanceof List<?> items) {
            out.append('[');
            for (int i = 0; i < items.size(); i++) write(items.get(i), i == 0 ? out : out.append(", "), depth);
            out.append(']');
        } else if (value instanceof String text) {
            out.append('"');
            for (char c : text.toCharArray()) {
                if (c > 126) out.append("\\u").append(HexFormat.of().toHexDigits(c));
                else if (c == '"' || c == '\\') out.append('\\').append(c);
                else out.append(c);
            }
            out.append('"');
        } else {
            out.append(value);
        }
    }

    static final String[] KEYS = {"id", "name", "tags", "owner", "price", "children", "active", "location"};
    static final String[] WORDS = {"espresso", "cr\u00e8me", "a \"double\" shot", "C:\\beans", "filter", "roastery"};

    static Object invent(Random random, int depth) {
        int kind = depth == 0 ? 2 + random.nextInt(5) : random.nextInt(depth > 2 ? 2 : 5);
        if (kind == 0) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (int i = random.nextInt(3); i < KEYS.length; i += 2) members.put(KEYS[i], invent(random, depth - 1));
            return members;
        }
        if (kind == 1) {
            List<Object> items = new ArrayList<>();
            for (int i = 2 + random.nextInt(4); i > 0; i--) items.add(invent(random, depth - 1));
            return items;
        }
        if (kind == 2) return WORDS[random.nextInt(WORDS.length)];
        if (kind == 3) return (long) random.nextInt();
        if (kind == 4) return random.nextInt(40_000) / 4.0;
        return kind == 5 ? Boolean.valueOf(random.nextBoolean()) : null;
    }

    public static void main(String[] args) {
        double scale = args.length > 0 ? Double.parseDouble(args[0]) : 1;
        int documents = (int) Math.ceil(550 * scale);
        Random random = new Random(5);
        long characters = 0, checksum = 0;
        for (int i = 0; i < documents; i++) {
            Object original = invent(random, 4);
            StringBuilder text = new StringBuilder();
            write(original, text, 0);
            Object parsed = new Reader(text.toString()).value();
            if (!parsed.equals(original)) throw new IllegalStateException(text.toString());
            characters += text.length();
            checksum = checksum * 31 + parsed.hashCode();
        }
        System.out.println(documents + " documents, " + characters + " characters, checksum " + checksum);
    }
}
