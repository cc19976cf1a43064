package stub.sun.nio.fs;

import demitasse.Body;
import demitasse.os.Nio;

final class UnixCopyFile_ {
    @Body
    static void transfer(int target, int source, long cancel) throws UnixException_ {
        Nio.copy(target, source, cancel);
    }
}
