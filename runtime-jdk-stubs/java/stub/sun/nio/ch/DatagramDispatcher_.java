package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Io;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class DatagramDispatcher_ {
    @Body
    static int read0(FileDescriptor_ socket, long address, int length) throws IOException {
        return (int) Channels.readStatus(Channels.delivered(Io.readAt(socket.fd, address, length, Io.CURRENT)));
    }

    @Body
    static long readv0(FileDescriptor_ socket, long vector, int count) throws IOException {
        return Channels.readStatus(Channels.delivered(Io.readVector(socket.fd, vector, count)));
    }

    @Body
    static int write0(FileDescriptor_ socket, long address, int length) throws IOException {
        return (int) Channels.status(Channels.delivered(Io.writeAt(socket.fd, address, length, Io.CURRENT)));
    }

    @Body
    static long writev0(FileDescriptor_ socket, long vector, int count) throws IOException {
        return Channels.status(Channels.delivered(Io.writeVector(socket.fd, vector, count)));
    }

    @Body
    static void dup0(FileDescriptor_ socket, FileDescriptor_ target) throws IOException {
        Errno.check(Io.duplicateTo(socket.fd, target.fd));
    }
}
