package demitasse.os;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Names and addresses of hosts. */
public final class Hosts {
    /** The bits of a {@code LookupPolicy}. */
    public static final int IPV4 = 1, IPV6 = 2, IPV4_FIRST = 4, IPV6_FIRST = 8;

    private static final int ECHO_PORT = 7;

    private Hosts() {}

    public static native String localName();

    /** Returns socket addresses. */
    private static native byte[][] resolve(byte[] name, int family) throws UnknownHostException;

    /** Returns null if the address has no name. */
    private static native String nameOf(byte[] socketAddress);

    public static InetAddress[] lookUp(String name, int policy) throws UnknownHostException {
        int family = switch (policy & (IPV4 | IPV6)) {
            case IPV4 -> Sockets.AF_INET;
            case IPV6 -> Sockets.AF_INET6;
            default -> 0;
        };
        int deferred = (policy & IPV4_FIRST) != 0 ? Sockets.AF_INET6 : (policy & IPV6_FIRST) != 0 ? Sockets.AF_INET : 0;
        Set<InetAddress> first = new LinkedHashSet<>();
        List<InetAddress> last = new ArrayList<>();
        for (byte[] address : resolve(Names.encode(name), family)) {
            (SocketAddresses.family(address) == deferred ? last : first).add(SocketAddresses.host(name, address));
        }
        first.addAll(last);
        return first.toArray(new InetAddress[0]);
    }

    public static String reverseLookUp(byte[] host) throws IOException {
        String name = nameOf(SocketAddresses.of(InetAddress.getByAddress(host), 0, host.length > 4));
        if (name == null) {
            throw new UnknownHostException();
        }
        return name;
    }

    /** Knocks at the echo port, which needs no privilege: a refusal shows a host as well as an answer does. */
    public static boolean isReachable(byte[] host, int scope, int timeout, byte[] local, int localScope)
            throws IOException {
        boolean ipv6 = host.length > 4;
        int fd = Sockets.check(Sockets.open(ipv6 ? Sockets.AF_INET6 : Sockets.AF_INET, Sockets.SOCK_STREAM));
        try {
            if (local != null) {
                Sockets.check(Sockets.bind(fd, socketAddress(local, 0, localScope)));
            }
            Errno.check(Io.setBlocking(fd, false));
            int result = Sockets.connect(fd, socketAddress(host, ECHO_PORT, scope));
            if (result == -Errno.EINPROGRESS && Events.poll(fd, Events.POLLOUT, timeout) > 0) {
                result = -Sockets.intOption(fd, Sockets.SOL_SOCKET, Sockets.SO_ERROR);
            }
            return result == 0 || result == -Errno.ECONNREFUSED;
        } finally {
            Io.close(fd);
        }
    }

    /** The lower (0) or upper (1) bound of the ports that the kernel hands out; -1 if unknown. */
    public static int ephemeralPort(int bound) {
        String[] bounds = Io.readText("/proc/sys/net/ipv4/ip_local_port_range").trim().split("\t");
        return bounds.length == 2 ? Integer.parseInt(bounds[bound]) : -1;
    }

    private static byte[] socketAddress(byte[] host, int port, int scope) throws IOException {
        return host.length > 4
                ? SocketAddresses.inet6(host, port, Math.max(scope, 0))
                : SocketAddresses.of(InetAddress.getByAddress(host), port, false);
    }
}
