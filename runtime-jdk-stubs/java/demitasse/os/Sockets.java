package demitasse.os;

import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import stub.java.io.FileDescriptor_;

/** Primitives on sockets. A socket address is the bytes of its C structure: see {@link SocketAddresses}. */
public final class Sockets {
    public static final int AF_UNIX = 1, AF_INET = 2, AF_INET6 = 10;
    public static final int SOCK_STREAM = 1, SOCK_DGRAM = 2;

    public static final int SOL_SOCKET = 1;
    public static final int SO_REUSEADDR = 2, SO_TYPE = 3, SO_ERROR = 4, SO_SNDBUF = 7, SO_RCVBUF = 8, SO_LINGER = 13;
    public static final int SO_PEERCRED = 17, SO_INCOMING_NAPI_ID = 56;

    public static final int IPPROTO_IP = 0;
    public static final int IP_TOS = 1, IP_MTU_DISCOVER = 10, IP_MULTICAST_IF = 32, IP_ADD_MEMBERSHIP = 35;
    public static final int IP_DROP_MEMBERSHIP = 36, IP_UNBLOCK_SOURCE = 37, IP_BLOCK_SOURCE = 38;
    public static final int IP_ADD_SOURCE_MEMBERSHIP = 39, IP_DROP_SOURCE_MEMBERSHIP = 40, IP_MULTICAST_ALL = 49;
    public static final int IP_PMTUDISC_DONT = 0, IP_PMTUDISC_DO = 2;

    public static final int IPPROTO_IPV6 = 41;
    public static final int IPV6_MULTICAST_IF = 17, IPV6_MULTICAST_HOPS = 18, IPV6_ADD_MEMBERSHIP = 20;
    public static final int IPV6_DROP_MEMBERSHIP = 21, IPV6_MTU_DISCOVER = 23, IPV6_V6ONLY = 26;
    public static final int IPV6_MULTICAST_ALL = 29, MCAST_BLOCK_SOURCE = 43, MCAST_UNBLOCK_SOURCE = 44;
    public static final int MCAST_JOIN_SOURCE_GROUP = 46, MCAST_LEAVE_SOURCE_GROUP = 47;

    public static final int IPPROTO_TCP = 6;
    public static final int TCP_KEEPIDLE = 4, TCP_KEEPINTVL = 5, TCP_KEEPCNT = 6, TCP_QUICKACK = 12;

    private Sockets() {}

    public static native int open(int family, int type);

    public static native int bind(int fd, byte[] address);

    public static native int listen(int fd, int backlog);

    public static native int connect(int fd, byte[] address);

    public static native int accept(int fd, byte[] peer);

    public static native int shutdown(int fd, int how);

    public static native int address(int fd, boolean peer, byte[] address);

    public static native int getOption(int fd, int level, int option, byte[] value);

    public static native int setOption(int fd, int level, int option, byte[] value);

    public static native int receive(int fd, long address, int length, long sender, int senderLength);

    public static native int send(int fd, long address, int length, long target, int targetLength);

    public static native int sendUrgent(int fd, byte value);

    /** Returns 1 if there was urgent data. */
    public static native int discardUrgent(int fd);

    /** A buffer for a C structure. */
    public static ByteBuffer struct(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
    }

    public static ByteBuffer option(int fd, int level, int option, int size) throws SocketException {
        ByteBuffer value = struct(size);
        checkOption(getOption(fd, level, option, value.array()));
        return value;
    }

    public static int intOption(int fd, int level, int option) throws SocketException {
        return option(fd, level, option, 4).getInt();
    }

    public static void setOption(int fd, int level, int option, int value) throws SocketException {
        checkOption(setOption(fd, level, option, struct(4).putInt(value).array()));
    }

    public static void checkOption(int result) throws SocketException {
        if (result < 0) {
            throw new SocketException(Errno.text(-result));
        }
    }

    /** Throws the error that ended a connection attempt, if any. */
    public static void checkConnected(int fd) throws IOException {
        check(-intOption(fd, SOL_SOCKET, SO_ERROR));
    }

    /** Reports failure with the exception that {@code java.net} has for it. */
    public static int check(int result) throws IOException {
        if (result >= 0) {
            return result;
        }
        String text = Errno.text(-result);
        throw switch (-result) {
            case Errno.EPROTO -> new ProtocolException(text);
            case Errno.ECONNREFUSED, Errno.ETIMEDOUT, Errno.ENOTCONN -> new ConnectException(text);
            case Errno.EHOSTUNREACH -> new NoRouteToHostException(text);
            case Errno.EADDRINUSE, Errno.EADDRNOTAVAIL, Errno.EACCES -> new BindException(text);
            default -> new SocketException(text);
        };
    }

    /** As {@link Channels#status}, with the exceptions of {@link #check}. */
    public static int status(int result) throws IOException {
        return result == -Errno.EAGAIN || Channels.wasWoken(result) ? (int) Channels.status(result) : check(result);
    }

    /** Returns 1 once connected, or a status. */
    public static int connectStatus(int fd, byte[] address) throws IOException {
        int result = connect(fd, address);
        if (result == -Errno.EINPROGRESS) {
            return Channels.UNAVAILABLE;
        }
        return result == 0 ? 1 : Channels.wasWoken(result) ? Channels.INTERRUPTED : check(result);
    }

    /** Returns 1 once accepted, or a status. */
    public static int acceptStatus(int fd, FileDescriptor_ accepted, byte[] peer) throws IOException {
        int result;
        do {
            result = accept(fd, peer);
        } while (result == -Errno.ECONNABORTED);
        if (result < 0) {
            return (int) Channels.status(result);
        }
        accepted.fd = result;
        return 1;
    }

    public static byte[] address(int fd, boolean peer) throws IOException {
        byte[] address = new byte[SocketAddresses.MAX_SIZE];
        check(address(fd, peer, address));
        return address;
    }

    public static boolean supports(int family) {
        int fd = open(family, SOCK_STREAM);
        return fd >= 0 && Io.close(fd) == 0;
    }

    public static boolean ipv6Available() {
        return !Boolean.getBoolean("java.net.preferIPv4Stack")
                && supports(AF_INET6)
                && !Io.readText("/proc/net/if_inet6").isEmpty();
    }

    /** Changes a multicast membership or filter. Returns 0, or a status if the kernel cannot filter by source. */
    public static int changeGroup(int fd, int level, int option, byte[] request) throws IOException {
        int result = setOption(fd, level, option, request);
        return result == -Errno.ENOPROTOOPT || result == -Errno.EOPNOTSUPP ? Channels.UNAVAILABLE : check(result);
    }

    /** A {@code struct ip_mreq_source}, which starts as a {@code struct ip_mreq} does. */
    public static byte[] groupRequest(int group, int networkInterface, int source) {
        return ByteBuffer.allocate(12).putInt(group).putInt(networkInterface).putInt(source).array();
    }

    /** A {@code struct group_source_req}. */
    public static byte[] groupRequest(byte[] group, int networkInterface, byte[] source) {
        return struct(8 + 2 * SocketAddresses.MAX_SIZE)
                .putInt(0, networkInterface)
                .put(8, SocketAddresses.inet6(group, 0, 0))
                .put(8 + SocketAddresses.MAX_SIZE, SocketAddresses.inet6(source, 0, 0))
                .array();
    }
}
