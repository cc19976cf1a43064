package stub.java.io;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Io;
import java.io.IOException;

final class Console_ {
    static int TTY_STDIN_MASK, TTY_STDOUT_MASK, TTY_STDERR_MASK;

    /** A terminal has no encoding apart from the locale's. */
    @Body
    static String encoding() {
        return null;
    }

    @Body
    static boolean echo(boolean on) throws IOException {
        return Errno.check(Io.setEcho(0, on)) != 0;
    }

    @Body
    static boolean istty() {
        return Io.isTerminal(0) && Io.isTerminal(1);
    }

    @Body
    static int ttyStatus() {
        return (Io.isTerminal(0) ? TTY_STDIN_MASK : 0)
                | (Io.isTerminal(1) ? TTY_STDOUT_MASK : 0)
                | (Io.isTerminal(2) ? TTY_STDERR_MASK : 0);
    }
}
