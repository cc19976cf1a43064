package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Events;
import demitasse.os.Io;
import java.io.IOException;

final class EventFD_ {
    @Body
    static int eventfd0() throws IOException {
        return Errno.check(Events.newEventCounter());
    }

    /** Adds one, as a little-endian long. */
    @Body
    static int set0(int fd) throws IOException {
        return (int) Channels.status(Io.write(fd, new byte[] {1, 0, 0, 0, 0, 0, 0, 0}, 0, 8));
    }
}
