package demitasse.os;

import java.io.IOException;

/** The status of a file. */
public final class Stat {
    /** Indices into {@link #fields}. Each time is seconds, followed by nanoseconds. */
    public static final int MODE = 0, INODE = 1, DEVICE = 2, SPECIAL_DEVICE = 3, LINKS = 4, USER = 5, GROUP = 6;

    public static final int SIZE = 7, ACCESSED = 8, MODIFIED = 10, CHANGED = 12, BORN = 14, HAS_BIRTH_TIME = 16;

    public static final int FIFO = 0010000, CHARACTER_DEVICE = 0020000, DIRECTORY = 0040000, BLOCK_DEVICE = 0060000;
    public static final int REGULAR = 0100000, LINK = 0120000, SOCKET = 0140000;

    public final long[] fields = new long[HAS_BIRTH_TIME + 1];

    /** Zero or a negated error number; after an error every field is zero. */
    public final int result;

    public Stat(int directory, byte[] path, int flags) {
        result = Fs.stat(directory, path, flags, fields);
    }

    public static Stat of(String path) {
        return new Stat(Fs.AT_FDCWD, Names.encode(path), 0);
    }

    public static Stat of(int fd) throws IOException {
        Stat stat = new Stat(fd, Fs.SELF, 0);
        Errno.check(stat.result);
        return stat;
    }

    public int type() {
        return (int) fields[MODE] & 0170000;
    }

    /** Whether the file has no position: a pipe, a socket, a terminal. */
    public boolean isStream() {
        return type() == FIFO || type() == SOCKET || type() == CHARACTER_DEVICE;
    }
}
