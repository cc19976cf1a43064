package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Sockets;
import java.io.IOException;

final class UnixAsynchronousSocketChannelImpl_ {
    @Body
    static void checkConnect(int fd) throws IOException {
        Sockets.checkConnected(fd);
    }
}
