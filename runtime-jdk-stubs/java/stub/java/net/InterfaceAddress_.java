package stub.java.net;

import java.net.Inet4Address;
import java.net.InetAddress;

public final class InterfaceAddress_ {
    public InetAddress address;
    public Inet4Address broadcast;
    public short maskLength;
}
