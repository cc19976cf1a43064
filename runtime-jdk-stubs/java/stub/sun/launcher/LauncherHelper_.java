package stub.sun.launcher;

public final class LauncherHelper_ {
    private LauncherHelper_() {}

    public static native Class<?> checkAndLoadMain(boolean printToStderr, int mode, String what);
}
