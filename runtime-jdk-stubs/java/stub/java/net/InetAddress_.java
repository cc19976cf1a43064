package stub.java.net;

import demitasse.Body;
import demitasse.os.Sockets;

final class InetAddress_ {
    /** Only in JDK 17: 0 prefers IPv4, 1 IPv6, and 2 leaves the order to the system. */
    static int preferIPv6Address;

    @Body
    static void init() {}

    @Body
    static boolean isIPv4Available() {
        return Sockets.supports(Sockets.AF_INET);
    }

    @Body
    static boolean isIPv6Supported() {
        return Sockets.ipv6Available();
    }
}
