package demitasse.os;

import java.io.IOException;
import java.net.PortUnreachableException;
import stub.sun.net.ConnectionResetException_;

/** What the natives of {@code sun.nio.ch} have in common. */
public final class Channels {
    /** The values of {@code IOStatus}. */
    public static final int EOF = -1, UNAVAILABLE = -2, INTERRUPTED = -3, UNSUPPORTED = -4, UNSUPPORTED_CASE = -6;

    /** The results of {@code FileDispatcher.lock}. */
    private static final int NO_LOCK = -1, LOCKED = 0, LOCK_INTERRUPTED = 2;

    private Channels() {}

    /** Turns the result of a primitive into a count or a status. */
    public static long status(long result) throws IOException {
        if (result >= 0) {
            return result;
        }
        return result == -Errno.EAGAIN ? UNAVAILABLE : wasWoken(result) ? INTERRUPTED : Errno.check(result);
    }

    public static boolean wasWoken(long result) {
        return result == -Errno.EINTR || result == -Errno.ECANCELED;
    }

    public static long readStatus(long result) throws IOException {
        return result == 0 ? EOF : status(result);
    }

    public static long socketReadStatus(long result) throws IOException {
        if (result == -Errno.ECONNRESET) {
            throw new ConnectionResetException_("Connection reset");
        }
        return readStatus(result);
    }

    /** Passes on the result of a datagram transfer, unless an earlier datagram was refused. */
    public static long delivered(long result) throws PortUnreachableException {
        if (result == -Errno.ECONNREFUSED) {
            throw new PortUnreachableException();
        }
        return result;
    }

    public static long seek(int fd, long position) throws IOException {
        return status(position < 0 ? Io.seek(fd, 0, Io.SEEK_CUR) : Io.seek(fd, position, Io.SEEK_SET));
    }

    public static int lock(int fd, boolean wait, long position, long size, boolean shared) throws IOException {
        int result = Io.lock(fd, shared ? Io.F_RDLCK : Io.F_WRLCK, position, size == Long.MAX_VALUE ? 0 : size, wait);
        if (result == -Errno.EAGAIN || result == -Errno.EACCES) {
            return NO_LOCK;
        }
        return status(result) == INTERRUPTED ? LOCK_INTERRUPTED : LOCKED;
    }

    public static void unlock(int fd, long position, long size) throws IOException {
        Errno.check(Io.lock(fd, Io.F_UNLCK, position, size == Long.MAX_VALUE ? 0 : size, false));
    }

    public static void close(int fd) throws IOException {
        if (fd != -1) {
            Errno.check(Io.close(fd));
        }
    }

    /** Returns the block size to which transfers must now be aligned. */
    public static int bypassCache(int fd) throws IOException {
        Errno.check(Io.bypassCache(fd));
        long[] volume = new long[Fs.VOLUME_FIELDS];
        Errno.check(Fs.volume(fd, Fs.SELF, volume));
        return (int) volume[Fs.FRAGMENT_SIZE];
    }

    public static long map(int fd, int mode, long position, long length, boolean synchronous) throws IOException {
        long address = Memory.map(fd, mode, position, length, synchronous);
        if (address == -Errno.ENOMEM) {
            throw new OutOfMemoryError("Map failed");
        }
        if (synchronous && address == -Errno.EOPNOTSUPP) {
            throw new IOException("map with mode MAP_SYNC unsupported");
        }
        return Errno.check(address);
    }

    public static long transfer(int source, long position, long count, int target) throws IOException {
        long result = Io.sendFile(target, source, position, count);
        return result == -Errno.EINVAL ? UNSUPPORTED_CASE : status(result);
    }
}
