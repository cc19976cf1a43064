package stub.java.net;

import demitasse.Body;
import demitasse.os.Hosts;
import java.io.IOException;
import java.net.InetAddress;

final class Inet4AddressImpl_ {
    @Body
    String getLocalHostName() {
        return Hosts.localName();
    }

    @Body
    InetAddress[] lookupAllHostAddr(String name) throws IOException {
        return Hosts.lookUp(name, Hosts.IPV4);
    }

    @Body
    String getHostByAddr(byte[] host) throws IOException {
        return Hosts.reverseLookUp(host);
    }

    @Body
    boolean isReachable0(byte[] host, int timeout, byte[] local, int hops) throws IOException {
        return Hosts.isReachable(host, 0, timeout, local, 0);
    }
}
