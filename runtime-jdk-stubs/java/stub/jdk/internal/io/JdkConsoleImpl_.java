package stub.jdk.internal.io;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Io;
import java.io.IOException;

final class JdkConsoleImpl_ {
    @Body
    static boolean echo(boolean on) throws IOException {
        return Errno.check(Io.setEcho(0, on)) != 0;
    }
}
