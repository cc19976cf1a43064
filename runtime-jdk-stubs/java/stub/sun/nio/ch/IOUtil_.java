package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Host;
import demitasse.os.Io;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class IOUtil_ {
    @Body
    static int fdVal(FileDescriptor_ file) {
        return file.fd;
    }

    @Body
    static void setfdVal(FileDescriptor_ file, int fd) {
        file.fd = fd;
    }

    @Body
    static int fdLimit() {
        return Host.descriptorLimit();
    }

    @Body
    static int iovMax() {
        return 1024;
    }

    @Body
    static long writevMax() {
        return Integer.MAX_VALUE;
    }

    @Body
    static void configureBlocking(FileDescriptor_ file, boolean blocking) throws IOException {
        Errno.check(Io.setBlocking(file.fd, blocking));
    }

    @Body
    static long makePipe(boolean blocking) throws IOException {
        int[] ends = new int[2];
        Errno.check(Io.pipe(ends));
        Errno.check(Io.setBlocking(ends[0], blocking));
        Errno.check(Io.setBlocking(ends[1], blocking));
        return (long) ends[0] << 32 | ends[1];
    }

    @Body
    static int write1(int fd, byte value) throws IOException {
        return (int) Channels.status(Io.write(fd, new byte[] {value}, 0, 1));
    }

    @Body
    static boolean drain(int fd) throws IOException {
        byte[] buffer = new byte[16];
        boolean drained = false;
        long count;
        do {
            count = Channels.status(Io.read(fd, buffer, 0, buffer.length));
            drained |= count > 0;
        } while (count == buffer.length);
        return drained;
    }

    @Body
    static int drain1(int fd) throws IOException {
        int status = (int) Channels.status(Io.read(fd, new byte[1], 0, 1));
        return status == Channels.UNAVAILABLE ? 0 : status;
    }
}
