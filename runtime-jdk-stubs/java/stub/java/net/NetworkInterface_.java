package stub.java.net;

import demitasse.Body;
import demitasse.os.Interfaces;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Arrays;

public final class NetworkInterface_ {
    public String name, displayName;
    public int index;
    public InetAddress[] addrs;
    public InterfaceAddress_[] bindings;
    public NetworkInterface_[] childs;
    public NetworkInterface_ parent;
    public boolean virtual;

    @Body
    static void init() {}

    @Body
    static NetworkInterface_[] getAll() throws IOException {
        NetworkInterface_[] all = Interfaces.all();
        return all.length == 0 ? null : all;
    }

    @Body
    static NetworkInterface_ getByName0(String name) throws IOException {
        for (NetworkInterface_ candidate : Interfaces.all()) {
            for (NetworkInterface_ alias : candidate.childs) {
                if (alias.name.equals(name)) {
                    return alias;
                }
            }
            if (candidate.name.equals(name)) {
                return candidate;
            }
        }
        return null;
    }

    @Body
    static NetworkInterface_ getByIndex0(int index) throws IOException {
        for (NetworkInterface_ candidate : Interfaces.all()) {
            if (candidate.index == index) {
                return candidate;
            }
        }
        return null;
    }

    @Body
    static NetworkInterface_ getByInetAddress0(InetAddress address) throws IOException {
        for (NetworkInterface_ candidate : Interfaces.all()) {
            if (Arrays.asList(candidate.addrs).contains(address)) {
                return candidate;
            }
        }
        return null;
    }

    @Body
    static boolean boundInetAddress0(InetAddress address) throws IOException {
        return getByInetAddress0(address) != null;
    }

    @Body
    static boolean isUp0(String name, int index) throws IOException {
        return Interfaces.has(name, Interfaces.IFF_UP | Interfaces.IFF_RUNNING);
    }

    @Body
    static boolean isLoopback0(String name, int index) throws IOException {
        return Interfaces.has(name, Interfaces.IFF_LOOPBACK);
    }

    @Body
    static boolean isP2P0(String name, int index) throws IOException {
        return Interfaces.has(name, Interfaces.IFF_POINTOPOINT);
    }

    @Body
    static boolean supportsMulticast0(String name, int index) throws IOException {
        return Interfaces.has(name, Interfaces.IFF_MULTICAST);
    }

    @Body
    static int getMTU0(String name, int index) throws IOException {
        return Interfaces.ask(name, Interfaces.SIOCGIFMTU).getInt();
    }

    @Body
    static byte[] getMacAddr0(byte[] address, String name, int index) throws IOException {
        byte[] hardware = new byte[6];
        Interfaces.ask(name, Interfaces.SIOCGIFHWADDR).get(Short.BYTES, hardware);
        return Arrays.equals(hardware, new byte[6]) ? null : hardware;
    }
}
