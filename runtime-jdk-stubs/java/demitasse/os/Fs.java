package demitasse.os;

import java.util.ArrayList;
import java.util.List;

/** Primitives on the file system. A relative path starts at the descriptor {@code directory}. */
public final class Fs {
    public static final int AT_FDCWD = -100;
    public static final int AT_SYMLINK_NOFOLLOW = 0x100;
    public static final int AT_REMOVEDIR = 0x200;

    /** As a path: the descriptor itself. */
    public static final byte[] SELF = null;

    /** As a time: leave it as it is. */
    public static final long OMIT = (1L << 30) - 2;

    public static final int PATH_MAX = 4096;
    public static final int NAME_MAX = 255;

    /** What {@link #volume} reports, by index. */
    public static final int FRAGMENT_SIZE = 0, BLOCKS = 1, FREE_BLOCKS = 2, USABLE_BLOCKS = 3, LONGEST_NAME = 4;

    public static final int VOLUME_FIELDS = 5;

    private Fs() {}

    /** Fills in the fields that {@link Stat} lists. */
    static native int stat(int directory, byte[] path, int flags, long[] fields);

    public static native int volume(int directory, byte[] path, long[] fields);

    public static native int access(byte[] path, int mode);

    public static native int makeDirectory(byte[] path, int mode);

    public static native int makeNode(byte[] path, int mode, long device);

    public static native int link(byte[] existing, byte[] path);

    public static native int symbolicLink(byte[] target, byte[] path);

    public static native int unlink(int directory, byte[] path, int flags);

    public static native int rename(int fromDirectory, byte[] from, int toDirectory, byte[] to);

    public static native int setMode(int directory, byte[] path, int mode, int flags);

    public static native int setOwner(int directory, byte[] path, int user, int group, int flags);

    /** Takes the seconds and nanoseconds of the last access, then those of the last change. */
    public static native int setTimes(int directory, byte[] path, long[] times, int flags);

    // These four return the length of the name that they put in the buffer.

    public static native int readLink(byte[] path, byte[] buffer);

    public static native int realPath(byte[] path, byte[] buffer);

    public static native int workingDirectory(byte[] buffer);

    /** Skips "." and "..", and returns 0 at the end. */
    public static native int nextEntry(int directory, byte[] buffer);

    public static native int openDirectory(byte[] path);

    public static native int getAttribute(int fd, byte[] name, long address, int length);

    public static native int setAttribute(int fd, byte[] name, long address, int length);

    public static native int removeAttribute(int fd, byte[] name);

    public static native int listAttributes(int fd, long address, int length);

    /** The target of a symbolic link, or null. */
    public static String linkTarget(String path) {
        byte[] buffer = new byte[PATH_MAX];
        int length = readLink(Names.encode(path), buffer);
        return length < 0 ? null : Names.decode(buffer, length);
    }

    /** The names in a directory, or null. */
    public static String[] list(String path) {
        int directory = openDirectory(Names.encode(path));
        if (directory < 0) {
            return null;
        }
        try {
            List<String> names = new ArrayList<>();
            byte[] buffer = new byte[PATH_MAX];
            for (int length; (length = nextEntry(directory, buffer)) > 0; ) {
                names.add(Names.decode(buffer, length));
            }
            return names.toArray(new String[0]);
        } finally {
            Io.close(directory);
        }
    }
}
