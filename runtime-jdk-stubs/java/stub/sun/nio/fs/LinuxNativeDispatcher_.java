package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.os.Io;
import demitasse.os.Nio;

final class LinuxNativeDispatcher_ {
    @Body
    static void init() {}

    @Body
    static int posix_fadvise(int fd, long offset, long length, int advice) {
        return -Io.advise(fd, offset, length, advice);
    }

    @Body
    static int directCopy0(int target, int source, long cancel) throws UnixException_ {
        Nio.copy(target, source, cancel);
        return 0;
    }
}
