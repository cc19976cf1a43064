package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.SocketAddresses;
import demitasse.os.Sockets;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class UnixDomainSockets_ {
    @Body
    static boolean init() {
        return true;
    }

    @Body
    static int socket0() throws IOException {
        return Sockets.check(Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM));
    }

    @Body
    static void bind0(FileDescriptor_ socket, byte[] path) throws IOException {
        Sockets.check(Sockets.bind(socket.fd, SocketAddresses.unix(path)));
    }

    @Body
    static int connect0(FileDescriptor_ socket, byte[] path) throws IOException {
        return Sockets.connectStatus(socket.fd, SocketAddresses.unix(path));
    }

    @Body
    static byte[] localAddress0(FileDescriptor_ socket) throws IOException {
        return SocketAddresses.path(Sockets.address(socket.fd, false));
    }

    @Body
    static int accept0(FileDescriptor_ socket, FileDescriptor_ accepted, Object[] peer) throws IOException {
        byte[] address = new byte[SocketAddresses.MAX_SIZE];
        int status = Sockets.acceptStatus(socket.fd, accepted, address);
        peer[0] = SocketAddresses.path(address);
        return status;
    }
}
