package demitasse.warmup;

import static demitasse.warmup.Warmup.out;
import static demitasse.warmup.Warmup.show;

import java.io.ByteArrayInputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.util.*;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Strings, patterns, formatting and scanning. */
final class Text {
    /** The locales whose data is worth having: the usual defaults, and those that programs ask for by name. */
    static final List<Locale> LOCALES = List.of(Locale.ROOT, Locale.ENGLISH, Locale.US);

    private Text() {}

    static void run() {
        strings();
        patterns();
        for (Locale locale : LOCALES) {
            Locale.setDefault(locale);
            formatting();
            scanning();
        }
    }

    private static void strings() {
        for (String text : List.of(" Plain text, twice; ", " Caf\u00e9 \u2192 \u20ac5 ")) {
            show(text.trim(), text.strip(), text.toUpperCase(), text.toLowerCase(), text.substring(1, 3), text.isBlank());
            show(text.replace("a", "b"), text.replace('a', 'b'), text.contains("a"), text.lastIndexOf('a'));
            show(text.startsWith("a"), text.endsWith("a"), text.compareTo("a"), text.equalsIgnoreCase(text.repeat(1)));
            show(String.join("-", text.split(",")), text.lines().count(), text.indent(1), text.compareToIgnoreCase("a"));
            show(new StringBuilder(text).append(1).append(2L).append(1.5).append('c').insert(0, "a").reverse());
            show(new StringBuffer(text).append(text).deleteCharAt(0), new StringJoiner(",", "[", "]").add(text));
            show(new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8), text.hashCode());
            show(StandardCharsets.UTF_8.decode(StandardCharsets.UTF_8.encode(text)), new StringTokenizer(text).nextToken());
            for (char letter : text.toCharArray()) {
                show(Character.isLetterOrDigit(letter), Character.isWhitespace(letter), Character.toUpperCase(letter));
            }
        }
        byte[] bytes = ByteBuffer.allocate(12).putInt(1).putLong(2).flip().array();
        show(Base64.getDecoder().decode(Base64.getEncoder().encodeToString(bytes)), HexFormat.of().formatHex(bytes));
        show(new UUID(1, 2), URI.create("https://example.com/a?b=c").getPath());
    }

    private static void patterns() {
        String text = "Order 66 of 2024-01-31, for ann@example.com: don't wait!";
        List<String> patterns = List.of("\\s+", "\\W+", "[^a-zA-Z0-9']+", "(\\d{4})-(?<month>\\d\\d?)", "^\\w+\\b.*?$",
                "(?i)(?:order|of)\\s*", "[\\w.+-]+@([a-z]+\\.)+[a-z]{2,}", "\\p{L}+", "\\p{Punct}", "(?<=r)(?!x)", "example");
        for (String pattern : patterns) {
            Matcher matcher = Pattern.compile(pattern).matcher(text);
            while (matcher.find()) {
                show(matcher.group(), matcher.start(), matcher.group(matcher.groupCount()));
            }
            show(text.matches(pattern), text.replaceAll(pattern, "<$0>"), text.split(pattern));
        }
    }

    private static void formatting() {
        out.printf("%s %-8s %5d %,d %05d %x %c %b %% %S%n", "a", "b", 1, 1234567L, -2, 255, 'c', true, "d");
        out.printf("%f %7.2f %,.1f %+.0f %e %g %.2f%n", 1.5, 2.345, 1234.5f, 0.5, 1e10, 1.0, BigDecimal.TEN);
        show(String.format("%2$s %1$s", 1, 2), "%d".formatted(1), new DecimalFormat("#,##0.00").format(1234.567));
        show(NumberFormat.getInstance().format(1234), NumberFormat.getPercentInstance().format(0.5));
        show(NumberFormat.getCurrencyInstance().format(BigDecimal.ONE), MessageFormat.format("{0} {1}", "a", 1));
    }

    private static void scanning() {
        byte[] input = "word 12 3.5 7\nthe rest\n".getBytes(StandardCharsets.UTF_8);
        try (Scanner in = new Scanner(new ByteArrayInputStream(input))) {
            show(in.hasNext(), in.next(), in.hasNextInt(), in.nextInt(), in.hasNextDouble(), in.nextDouble());
            show(in.nextLong(), in.nextLine(), in.hasNextLine(), in.nextLine());
        }
    }
}
