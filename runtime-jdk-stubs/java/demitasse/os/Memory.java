package demitasse.os;

/** Primitives on memory outside the heap. */
public final class Memory {
    private Memory() {}

    /** The bytes of a C string. */
    public static native byte[] string(long address);

    public static native int getInt(long address);

    public static native int pageSize();

    /** The modes are {@code FileChannelImpl}'s: read-only, read-write, private. */
    public static native long map(int fd, int mode, long position, long length, boolean synchronous);

    public static native int unmap(long address, long length);

    /** Returns 1 if every page is in memory. */
    public static native int isResident(long address, long length);

    public static native int advise(long address, long length, boolean needed);

    public static native int sync(long address, long length);
}
