package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Fs;
import demitasse.os.Io;
import demitasse.os.Names;
import demitasse.os.SocketAddresses;
import demitasse.os.Sockets;
import java.io.IOException;
import java.net.InetAddress;

final class InheritedChannel_ {
    static int UNKNOWN, AF_UNKNOWN, AF_INET, AF_INET6, AF_UNIX;

    @Body
    static int dup(int fd) throws IOException {
        return Errno.check(Io.duplicate(fd));
    }

    @Body
    static void dup2(int fd, int target) throws IOException {
        Errno.check(Io.duplicateTo(fd, target));
    }

    @Body
    static int open0(String path, int flags) throws IOException {
        return Errno.check(Io.open(Fs.AT_FDCWD, Names.encode(path), flags, 0, false));
    }

    @Body
    static void close0(int fd) throws IOException {
        Errno.check(Io.close(fd));
    }

    @Body
    static int soType0(int fd) {
        byte[] type = new byte[4];
        Sockets.getOption(fd, Sockets.SOL_SOCKET, Sockets.SO_TYPE, type);
        return type[0] == Sockets.SOCK_STREAM || type[0] == Sockets.SOCK_DGRAM ? type[0] : UNKNOWN;
    }

    @Body
    static int addressFamily(int fd) throws IOException {
        return switch (SocketAddresses.family(Sockets.address(fd, false))) {
            case Sockets.AF_INET -> AF_INET;
            case Sockets.AF_INET6 -> AF_INET6;
            case Sockets.AF_UNIX -> AF_UNIX;
            default -> AF_UNKNOWN;
        };
    }

    @Body
    static boolean isConnected(int fd) {
        return Sockets.address(fd, true, new byte[SocketAddresses.MAX_SIZE]) == 0;
    }

    @Body
    static InetAddress inetPeerAddress0(int fd) throws IOException {
        return isConnected(fd) ? SocketAddresses.host(Sockets.address(fd, true)) : null;
    }

    @Body
    static byte[] unixPeerAddress0(int fd) throws IOException {
        return isConnected(fd) ? SocketAddresses.path(Sockets.address(fd, true)) : null;
    }

    @Body
    static int peerPort0(int fd) throws IOException {
        return isConnected(fd) ? SocketAddresses.port(Sockets.address(fd, true)) : -1;
    }
}
