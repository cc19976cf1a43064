package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Events;
import java.io.IOException;

final class EPoll_ {
    @Body
    static int eventSize() {
        return Events.epollEventSize();
    }

    @Body
    static int eventsOffset() {
        return 0;
    }

    /** The data is the last member, of eight bytes. */
    @Body
    static int dataOffset() {
        return Events.epollEventSize() - 8;
    }

    @Body
    static int create() throws IOException {
        return Errno.check(Events.newEpoll());
    }

    @Body
    static int ctl(int epoll, int operation, int fd, int events) {
        return -Events.epollControl(epoll, operation, fd, events);
    }

    @Body
    static int wait(int epoll, long address, int capacity, int timeout) throws IOException {
        return (int) Channels.status(Events.epollWait(epoll, address, capacity, timeout));
    }
}
