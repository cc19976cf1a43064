package stub.java.io;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Io;
import java.io.IOException;

final class FileCleanable_ {
    @Body
    static void cleanupClose0(int fd, long handle) throws IOException {
        if (fd != -1) {
            Errno.check(Io.close(fd));
        }
    }
}
