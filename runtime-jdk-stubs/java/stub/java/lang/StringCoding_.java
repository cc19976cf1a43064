package stub.java.lang;

public final class StringCoding_ {
    public static native boolean hasNegatives(byte[] bytes, int offset, int length);
}
