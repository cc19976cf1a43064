package stub.java.net;

import demitasse.Body;

public final class Inet6Address_ {
    public static final class Inet6AddressHolder_ {
        public NetworkInterface_ scope_ifname;
        public boolean scope_ifname_set;
    }

    public Inet6AddressHolder_ holder6;

    @Body
    static void init() {}
}
