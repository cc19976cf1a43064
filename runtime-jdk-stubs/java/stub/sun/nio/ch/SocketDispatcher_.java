package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Io;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class SocketDispatcher_ {
    @Body
    static int read0(FileDescriptor_ socket, long address, int length) throws IOException {
        return (int) Channels.socketReadStatus(Io.readAt(socket.fd, address, length, Io.CURRENT));
    }

    @Body
    static long readv0(FileDescriptor_ socket, long vector, int count) throws IOException {
        return Channels.socketReadStatus(Io.readVector(socket.fd, vector, count));
    }

    @Body
    static int write0(FileDescriptor_ socket, long address, int length) throws IOException {
        return (int) Channels.status(Io.writeAt(socket.fd, address, length, Io.CURRENT));
    }

    @Body
    static long writev0(FileDescriptor_ socket, long vector, int count) throws IOException {
        return Channels.status(Io.writeVector(socket.fd, vector, count));
    }
}
