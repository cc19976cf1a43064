package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Events;
import demitasse.os.Io;
import demitasse.os.Memory;

final class LinuxWatchService_ {
    @Body
    static int eventSize() {
        return 16;
    }

    /** The offsets in {@code struct inotify_event} of wd, mask, cookie, len and name. */
    @Body
    static int[] eventOffsets() {
        return new int[] {0, 4, 8, 12, 16};
    }

    @Body
    static int inotifyInit() throws UnixException_ {
        return Errno.checkUnix(Events.newWatcher());
    }

    @Body
    static int inotifyAddWatch(int fd, long path, int mask) throws UnixException_ {
        return Errno.checkUnix(Events.addWatch(fd, Memory.string(path), mask));
    }

    @Body
    static void inotifyRmWatch(int fd, int watch) throws UnixException_ {
        Errno.checkUnix(Events.removeWatch(fd, watch));
    }

    @Body
    static void configureBlocking(int fd, boolean blocking) throws UnixException_ {
        Errno.checkUnix(Io.setBlocking(fd, blocking));
    }

    /** The service only ever writes to the second and reads from the first, so a pipe serves. */
    @Body
    static void socketpair(int[] ends) throws UnixException_ {
        Errno.checkUnix(Io.pipe(ends));
    }

    @Body
    static int poll(int first, int second) throws UnixException_ {
        return Errno.checkUnix(Events.pollEither(first, second));
    }
}
