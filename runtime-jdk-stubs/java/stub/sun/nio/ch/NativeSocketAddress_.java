package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.SocketAddresses;
import demitasse.os.Sockets;

final class NativeSocketAddress_ {
    @Body
    static int AFINET() {
        return Sockets.AF_INET;
    }

    @Body
    static int AFINET6() {
        return Sockets.AF_INET6;
    }

    @Body
    static int sizeofSockAddr4() {
        return SocketAddresses.INET4_SIZE;
    }

    @Body
    static int sizeofSockAddr6() {
        return SocketAddresses.INET6_SIZE;
    }

    @Body
    static int sizeofFamily() {
        return Short.BYTES;
    }

    @Body
    static int offsetFamily() {
        return 0;
    }

    @Body
    static int offsetSin4Port() {
        return SocketAddresses.PORT;
    }

    @Body
    static int offsetSin4Addr() {
        return SocketAddresses.INET4_ADDRESS;
    }

    @Body
    static int offsetSin6Port() {
        return SocketAddresses.PORT;
    }

    @Body
    static int offsetSin6Addr() {
        return SocketAddresses.INET6_ADDRESS;
    }

    @Body
    static int offsetSin6ScopeId() {
        return SocketAddresses.SCOPE;
    }

    @Body
    static int offsetSin6FlowInfo() {
        return SocketAddresses.FLOW;
    }
}
