package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.SocketAddresses;
import demitasse.os.Sockets;
import java.io.IOException;
import stub.java.io.FileDescriptor_;

final class DatagramChannelImpl_ {
    /** Connecting to an address of no family disconnects. */
    @Body
    static void disconnect0(FileDescriptor_ socket, boolean ipv6) throws IOException {
        Sockets.check(Sockets.connect(socket.fd, new byte[SocketAddresses.INET6_SIZE]));
    }

    @Body
    static int receive0(FileDescriptor_ socket, long address, int length, long sender, boolean connected)
            throws IOException {
        int result;
        do {
            result = Sockets.receive(socket.fd, address, length, sender, SocketAddresses.INET6_SIZE);
        } while (result == -Errno.ECONNREFUSED && !connected);
        return Sockets.status((int) Channels.delivered(result));
    }

    @Body
    static int send0(FileDescriptor_ socket, long address, int length, long target, int targetLength)
            throws IOException {
        return Sockets.status((int) Channels.delivered(Sockets.send(socket.fd, address, length, target, targetLength)));
    }
}
