package stub.java.lang;

public final class StackTraceElement_ {
    public native void computeFormat();
}
