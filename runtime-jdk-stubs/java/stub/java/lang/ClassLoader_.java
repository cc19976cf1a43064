package stub.java.lang;

public final class ClassLoader_ {
    /** The system class loader. */
    public static ClassLoader scl;

    private ClassLoader_() {}
}
