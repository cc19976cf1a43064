package stub.java.net;

import demitasse.Body;
import demitasse.os.Sockets;

final class InetAddressImplFactory_ {
    @Body
    static boolean isIPv6Supported() {
        return Sockets.ipv6Available();
    }
}
