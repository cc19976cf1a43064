package stub.java.io;

import demitasse.Body;
import demitasse.Renamed;
import demitasse.os.Errno;
import demitasse.os.Io;
import java.io.IOException;
import java.io.SyncFailedException;

public final class FileDescriptor_ {
    public int fd;
    public boolean append;

    /** Only Windows has handles. */
    @Body
    static long getHandle(int fd) {
        return -1;
    }

    @Body
    static boolean getAppend(int fd) {
        return (Math.max(Io.flags(fd), 0) & Io.O_APPEND) != 0;
    }

    @Body
    @Renamed
    void sync() throws SyncFailedException {
        if (Io.sync(fd, true) < 0) {
            throw new SyncFailedException("sync failed");
        }
    }

    @Body
    void close0() throws IOException {
        int open = fd;
        if (open != -1) {
            fd = -1;
            Errno.check(Io.close(open));
        }
    }
}
