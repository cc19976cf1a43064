package stub.java.net;

import demitasse.Body;
import demitasse.os.Hosts;
import java.io.IOException;
import java.net.InetAddress;

final class Inet6AddressImpl_ {
    @Body
    String getLocalHostName() {
        return Hosts.localName();
    }

    @Body
    InetAddress[] lookupAllHostAddr(String name) throws IOException {
        int preference = InetAddress_.preferIPv6Address;
        return Hosts.lookUp(name, preference == 0 ? Hosts.IPV4_FIRST : preference == 1 ? Hosts.IPV6_FIRST : 0);
    }

    @Body
    InetAddress[] lookupAllHostAddr(String name, int policy) throws IOException {
        return Hosts.lookUp(name, policy);
    }

    @Body
    String getHostByAddr(byte[] host) throws IOException {
        return Hosts.reverseLookUp(host);
    }

    @Body
    boolean isReachable0(byte[] host, int scope, int timeout, byte[] local, int hops, int localScope)
            throws IOException {
        return Hosts.isReachable(host, scope, timeout, local, localScope);
    }
}
