package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.os.Nio;

final class UnixFileSystem_ {
    @Body
    static void bufferedCopy0(int target, int source, long buffer, int size, long cancel) throws UnixException_ {
        Nio.copy(target, source, cancel);
    }
}
