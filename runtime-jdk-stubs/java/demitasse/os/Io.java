package demitasse.os;

import java.util.Arrays;

/** Primitives on descriptors. One that has to wait parks only the calling thread. */
public final class Io {
    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 1;
    public static final int O_RDWR = 2;
    public static final int O_CREAT = 0100;
    public static final int O_EXCL = 0200;
    public static final int O_TRUNC = 01000;
    public static final int O_APPEND = 02000;
    public static final int O_DSYNC = 010000;
    public static final int O_SYNC = 04010000;

    public static final int SEEK_SET = 0;
    public static final int SEEK_CUR = 1;
    public static final int SEEK_END = 2;

    public static final int F_RDLCK = 0;
    public static final int F_WRLCK = 1;
    public static final int F_UNLCK = 2;

    /** In place of a position in a file: the descriptor's own, which then advances. */
    public static final long CURRENT = -1;

    private Io() {}

    public static native int open(int directory, byte[] path, int flags, int mode, boolean refuseDirectory);

    /** A standard stream is pointed at the null device instead, so that its number is not reused. */
    public static native int close(int fd);

    /** Lets go of the file but keeps the number, which from now on reads as ended and refuses writes. */
    public static native int preClose(int fd);

    public static native int duplicate(int fd);

    public static native int duplicateTo(int fd, int target);

    public static native int pipe(int[] ends);

    public static native int read(int fd, byte[] bytes, int offset, int length);

    public static native int write(int fd, byte[] bytes, int offset, int length);

    public static native int readAt(int fd, long address, int length, long position);

    public static native int writeAt(int fd, long address, int length, long position);

    public static native long readVector(int fd, long vector, int count);

    public static native long writeVector(int fd, long vector, int count);

    /** Copies within the kernel. Fails with EINVAL where that is impossible or might block. */
    public static native long sendFile(int target, int source, long position, long count);

    public static native long seek(int fd, long offset, int whence);

    public static native int truncate(int fd, long size);

    public static native int sync(int fd, boolean metadata);

    public static native int advise(int fd, long offset, long length, int advice);

    /** A length of 0 reaches to the end of the file, however it grows. */
    public static native int lock(int fd, int type, long position, long length, boolean wait);

    /** How many bytes a pipe, socket or terminal holds. */
    public static native int pending(int fd);

    public static native int flags(int fd);

    public static native int setBlocking(int fd, boolean blocking);

    public static native int bypassCache(int fd);

    public static native boolean isTerminal(int fd);

    /** Returns 1 if the terminal echoed before. */
    public static native int setEcho(int fd, boolean on);

    /** The whole of a small file, such as those under /proc; null if it cannot be read. */
    public static byte[] readFile(String path) {
        int fd = open(Fs.AT_FDCWD, Names.encode(path), O_RDONLY, 0, true);
        if (fd < 0) {
            return null;
        }
        try {
            byte[] bytes = new byte[1024];
            int size = 0;
            for (int count; (count = read(fd, bytes, size, bytes.length - size)) != 0; ) {
                if (count < 0) {
                    return null;
                }
                size += count;
                if (size == bytes.length) {
                    bytes = Arrays.copyOf(bytes, 2 * size);
                }
            }
            return Arrays.copyOf(bytes, size);
        } finally {
            close(fd);
        }
    }

    /** As {@link #readFile}, decoded; empty if it cannot be read. */
    public static String readText(String path) {
        byte[] bytes = readFile(path);
        return bytes == null ? "" : Names.decode(bytes);
    }
}
