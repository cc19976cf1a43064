package demitasse.os;

/** Primitives that describe the machine, its users and this process. */
public final class Host {
    private Host() {}

    /** The name of the locale's character set. */
    public static native String encoding();

    /** The value of an environment variable, or null. */
    public static native byte[] variable(String name);

    /** Seconds east of Greenwich, now. */
    public static native int zoneOffset();

    public static native long totalMemory();

    public static native long totalSwap();

    public static native int descriptorLimit();

    /** Returns how many supplementary groups the process has, and stores those that fit. */
    public static native int groups(long[] ids);

    // Null or -1 when there is no such user or group.

    public static native byte[] userName(int id);

    public static native byte[] groupName(int id);

    public static native int userNamed(byte[] name);

    public static native int groupNamed(byte[] name);

    /** The JDK's feature release, for the few natives whose contract changed while their signature did not. */
    public static native int release();
}
