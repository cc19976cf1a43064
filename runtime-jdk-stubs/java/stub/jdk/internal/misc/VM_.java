package stub.jdk.internal.misc;

public final class VM_ {
    public static native long getuid();

    public static native long getgid();
}
