package demitasse.os;

import java.nio.charset.Charset;
import stub.java.lang.StringCoding_;
import stub.sun.nio.cs.UTF_8_;

/** Converts between strings and the bytes of file names, arguments and the like, as {@code sun.jnu.encoding} says. */
public final class Names {
    private Names() {}

    public static byte[] encode(String text) {
        byte[] bytes = text.getBytes(UTF_8_.INSTANCE);
        boolean ascii = bytes.length == text.length();
        return ascii ? bytes : text.getBytes(charset());
    }

    public static String decode(byte[] bytes) {
        return decode(bytes, bytes.length);
    }

    public static String decode(byte[] bytes, int length) {
        boolean ascii = !StringCoding_.hasNegatives(bytes, 0, length);
        return new String(bytes, 0, length, ascii ? UTF_8_.INSTANCE : charset());
    }

    private static Charset charset() {
        String name = Host.encoding();
        return Charset.isSupported(name) ? Charset.forName(name) : UTF_8_.INSTANCE;
    }
}
