package demitasse.os;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Builds and reads {@code sockaddr_in}, {@code sockaddr_in6} and {@code sockaddr_un}. */
public final class SocketAddresses {
    public static final int INET4_SIZE = 16, INET6_SIZE = 28, MAX_SIZE = 128;

    /** The offsets of the members. The family comes first, as a little-endian short. */
    public static final int PORT = 2, INET4_ADDRESS = 4, FLOW = 4, INET6_ADDRESS = 8, SCOPE = 24, PATH = 2;

    private static final int UNIX_SIZE = 110;

    private SocketAddresses() {}

    private static byte[] inet(int family, int size, int port) {
        byte[] address = new byte[size];
        address[0] = (byte) family;
        address[PORT] = (byte) (port >> 8);
        address[PORT + 1] = (byte) port;
        return address;
    }

    static byte[] inet6(byte[] host, int port, int scope) {
        byte[] address = inet(Sockets.AF_INET6, INET6_SIZE, port);
        System.arraycopy(host, 0, address, INET6_ADDRESS + 16 - host.length, host.length);
        ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()).putInt(SCOPE, scope);
        return address;
    }

    public static byte[] of(InetAddress host, int port, boolean ipv6) throws SocketException {
        if (host instanceof Inet6Address host6) {
            if (!ipv6) {
                throw new SocketException("Protocol family unavailable");
            }
            return inet6(host.getAddress(), port, host6.getScopeId());
        }
        if (!ipv6) {
            byte[] address = inet(Sockets.AF_INET, INET4_SIZE, port);
            System.arraycopy(host.getAddress(), 0, address, INET4_ADDRESS, 4);
            return address;
        }
        // The wildcard stays one, so that it covers both protocols; any other host becomes ::ffff:a.b.c.d.
        byte[] address = inet6(host.getAddress(), port, 0);
        if (!host.isAnyLocalAddress()) {
            address[INET6_ADDRESS + 10] = address[INET6_ADDRESS + 11] = -1;
        }
        return address;
    }

    public static byte[] unix(byte[] path) throws SocketException {
        if (PATH + path.length + 1 >= UNIX_SIZE) {
            throw new SocketException("Unix domain path too long");
        }
        byte[] address = new byte[UNIX_SIZE];
        address[0] = Sockets.AF_UNIX;
        System.arraycopy(path, 0, address, PATH, path.length);
        return address;
    }

    public static int family(byte[] address) {
        return address[0];
    }

    public static int port(byte[] address) {
        return (address[PORT] & 0xff) << 8 | address[PORT + 1] & 0xff;
    }

    public static InetAddress host(byte[] address) throws UnknownHostException {
        return host(null, address);
    }

    public static InetAddress host(String name, byte[] address) throws UnknownHostException {
        if (family(address) == Sockets.AF_INET) {
            return InetAddress.getByAddress(name, Arrays.copyOfRange(address, INET4_ADDRESS, INET4_ADDRESS + 4));
        }
        byte[] host = Arrays.copyOfRange(address, INET6_ADDRESS, INET6_ADDRESS + 16);
        int scope = ByteBuffer.wrap(address).order(ByteOrder.nativeOrder()).getInt(SCOPE);
        return scope == 0 ? InetAddress.getByAddress(name, host) : Inet6Address.getByAddress(name, host, scope);
    }

    public static byte[] path(byte[] address) {
        int end = PATH;
        while (address[end] != 0) {
            end++;
        }
        return Arrays.copyOfRange(address, PATH, end);
    }
}
