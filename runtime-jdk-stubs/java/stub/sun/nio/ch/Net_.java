package stub.sun.nio.ch;

import demitasse.Body;
import demitasse.os.Channels;
import demitasse.os.Errno;
import demitasse.os.Events;
import demitasse.os.Io;
import demitasse.os.SocketAddresses;
import demitasse.os.Sockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import stub.java.io.FileDescriptor_;

final class Net_ {
    // What Linux can do.

    @Body
    static boolean isIPv6Available0() {
        return Sockets.ipv6Available();
    }

    @Body
    static boolean isReusePortAvailable0() {
        return true;
    }

    @Body
    static int isExclusiveBindAvailable() {
        return -1;
    }

    @Body
    static boolean shouldShutdownWriteBeforeClose0() {
        return false;
    }

    @Body
    static boolean shouldSetBothIPv4AndIPv6Options0() {
        return true;
    }

    @Body
    static boolean canIPv6SocketJoinIPv4Group0() {
        return true;
    }

    @Body
    static boolean canJoin6WithIPv4Group0() {
        return false;
    }

    @Body
    static boolean canUseIPv6OptionsWithIPv4LocalAddress0() {
        return true;
    }

    @Body
    static short pollinValue() {
        return Events.POLLIN;
    }

    @Body
    static short polloutValue() {
        return Events.POLLOUT;
    }

    @Body
    static short pollerrValue() {
        return Events.POLLERR;
    }

    @Body
    static short pollhupValue() {
        return Events.POLLHUP;
    }

    @Body
    static short pollnvalValue() {
        return Events.POLLNVAL;
    }

    @Body
    static short pollconnValue() {
        return Events.POLLOUT;
    }

    // Connections.

    @Body
    static int socket0(boolean ipv6, boolean stream, boolean reuse, boolean fastLoopback) throws IOException {
        int family = ipv6 ? Sockets.AF_INET6 : Sockets.AF_INET;
        int fd = Sockets.check(Sockets.open(family, stream ? Sockets.SOCK_STREAM : Sockets.SOCK_DGRAM));
        try {
            if (ipv6) {
                Sockets.setOption(fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_V6ONLY, 0);
            }
            if (reuse) {
                Sockets.setOption(fd, Sockets.SOL_SOCKET, Sockets.SO_REUSEADDR, 1);
            }
            if (!stream) {
                // A socket hears only the groups that it joined. Older kernels lack these options.
                Sockets.setOption(fd, Sockets.IPPROTO_IP, Sockets.IP_MULTICAST_ALL, new byte[4]);
                if (ipv6) {
                    Sockets.setOption(fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MULTICAST_ALL, new byte[4]);
                    Sockets.setOption(fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MULTICAST_HOPS, 1);
                }
            }
            return fd;
        } catch (SocketException e) {
            Io.close(fd);
            throw e;
        }
    }

    @Body
    static void bind0(FileDescriptor_ socket, boolean ipv6, boolean exclusive, InetAddress host, int port)
            throws IOException {
        Sockets.check(Sockets.bind(socket.fd, SocketAddresses.of(host, port, ipv6)));
    }

    @Body
    static void listen(FileDescriptor_ socket, int backlog) throws IOException {
        Sockets.check(Sockets.listen(socket.fd, backlog));
    }

    @Body
    static int connect0(boolean ipv6, FileDescriptor_ socket, InetAddress host, int port) throws IOException {
        return Sockets.connectStatus(socket.fd, SocketAddresses.of(host, port, ipv6));
    }

    @Body
    static int accept(FileDescriptor_ socket, FileDescriptor_ accepted, InetSocketAddress[] peer) throws IOException {
        byte[] address = new byte[SocketAddresses.MAX_SIZE];
        int status = Sockets.acceptStatus(socket.fd, accepted, address);
        if (status > 0) {
            peer[0] = new InetSocketAddress(SocketAddresses.host(address), SocketAddresses.port(address));
        }
        return status;
    }

    @Body
    static void shutdown(FileDescriptor_ socket, int how) throws IOException {
        int result = Sockets.shutdown(socket.fd, how);
        if (result != -Errno.ENOTCONN) {
            Sockets.check(result);
        }
    }

    @Body
    static int localPort(FileDescriptor_ socket) throws IOException {
        return SocketAddresses.port(Sockets.address(socket.fd, false));
    }

    @Body
    static InetAddress localInetAddress(FileDescriptor_ socket) throws IOException {
        return SocketAddresses.host(Sockets.address(socket.fd, false));
    }

    @Body
    static int remotePort(FileDescriptor_ socket) throws IOException {
        return SocketAddresses.port(Sockets.address(socket.fd, true));
    }

    @Body
    static InetAddress remoteInetAddress(FileDescriptor_ socket) throws IOException {
        return SocketAddresses.host(Sockets.address(socket.fd, true));
    }

    @Body
    static int poll(FileDescriptor_ socket, int events, long timeout) throws IOException {
        int result = Events.poll(socket.fd, events, timeout);
        return Channels.wasWoken(result) ? 0 : Sockets.check(result);
    }

    @Body
    static boolean pollConnect(FileDescriptor_ socket, long timeout) throws IOException {
        int events = poll(socket, Events.POLLOUT, timeout);
        if (events != 0) {
            Sockets.checkConnected(socket.fd);
            Sockets.check((events & Events.POLLHUP) != 0 ? -Errno.ENOTCONN : 0);
        }
        return events != 0;
    }

    @Body
    static int available(FileDescriptor_ socket) throws IOException {
        return Sockets.check(Io.pending(socket.fd));
    }

    @Body
    static int sendOOB(FileDescriptor_ socket, byte value) throws IOException {
        return (int) Channels.status(Sockets.sendUrgent(socket.fd, value));
    }

    @Body
    static boolean discardOOB(FileDescriptor_ socket) throws IOException {
        return Channels.status(Sockets.discardUrgent(socket.fd)) > 0;
    }

    // Options.

    @Body
    static int getIntOption0(FileDescriptor_ socket, boolean convert, int level, int option) throws IOException {
        if (level == Sockets.SOL_SOCKET && option == Sockets.SO_LINGER) {
            ByteBuffer linger = Sockets.option(socket.fd, level, option, 8);
            return linger.getInt() != 0 ? linger.getInt() : -1;
        }
        int value = Sockets.intOption(socket.fd, level, option);
        // Linux doubles a buffer's size to make room for its own bookkeeping.
        boolean doubled = level == Sockets.SOL_SOCKET && (option == Sockets.SO_SNDBUF || option == Sockets.SO_RCVBUF);
        return convert && doubled ? value / 2 : value;
    }

    @Body
    static void setIntOption0(FileDescriptor_ socket, boolean convert, int level, int option, int value, boolean ipv6)
            throws IOException {
        if (level == Sockets.SOL_SOCKET && option == Sockets.SO_LINGER) {
            ByteBuffer linger = Sockets.struct(8).putInt(value >= 0 ? 1 : 0).putInt(Math.max(value, 0));
            Sockets.checkOption(Sockets.setOption(socket.fd, level, option, linger.array()));
        } else {
            boolean typeOfService = convert && level == Sockets.IPPROTO_IP && option == Sockets.IP_TOS;
            Sockets.setOption(socket.fd, level, option, typeOfService ? value & 0xfe : value);
        }
    }

    // Multicast.

    @Body
    static int joinOrDrop4(boolean join, FileDescriptor_ socket, int group, int local, int source) throws IOException {
        int option = source == 0
                ? join ? Sockets.IP_ADD_MEMBERSHIP : Sockets.IP_DROP_MEMBERSHIP
                : join ? Sockets.IP_ADD_SOURCE_MEMBERSHIP : Sockets.IP_DROP_SOURCE_MEMBERSHIP;
        return Sockets.changeGroup(socket.fd, Sockets.IPPROTO_IP, option, Sockets.groupRequest(group, local, source));
    }

    @Body
    static int blockOrUnblock4(boolean block, FileDescriptor_ socket, int group, int local, int source)
            throws IOException {
        int option = block ? Sockets.IP_BLOCK_SOURCE : Sockets.IP_UNBLOCK_SOURCE;
        return Sockets.changeGroup(socket.fd, Sockets.IPPROTO_IP, option, Sockets.groupRequest(group, local, source));
    }

    @Body
    static int joinOrDrop6(boolean join, FileDescriptor_ socket, byte[] group, int index, byte[] source)
            throws IOException {
        int option = source == null
                ? join ? Sockets.IPV6_ADD_MEMBERSHIP : Sockets.IPV6_DROP_MEMBERSHIP
                : join ? Sockets.MCAST_JOIN_SOURCE_GROUP : Sockets.MCAST_LEAVE_SOURCE_GROUP;
        byte[] request = source == null
                ? Sockets.struct(20).put(group).putInt(index).array()
                : Sockets.groupRequest(group, index, source);
        return Sockets.changeGroup(socket.fd, Sockets.IPPROTO_IPV6, option, request);
    }

    @Body
    static int blockOrUnblock6(boolean block, FileDescriptor_ socket, byte[] group, int index, byte[] source)
            throws IOException {
        int option = block ? Sockets.MCAST_BLOCK_SOURCE : Sockets.MCAST_UNBLOCK_SOURCE;
        return Sockets.changeGroup(socket.fd, Sockets.IPPROTO_IPV6, option, Sockets.groupRequest(group, index, source));
    }

    @Body
    static void setInterface4(FileDescriptor_ socket, int local) throws IOException {
        Sockets.setOption(socket.fd, Sockets.IPPROTO_IP, Sockets.IP_MULTICAST_IF, Integer.reverseBytes(local));
    }

    @Body
    static int getInterface4(FileDescriptor_ socket) throws IOException {
        return Integer.reverseBytes(Sockets.intOption(socket.fd, Sockets.IPPROTO_IP, Sockets.IP_MULTICAST_IF));
    }

    @Body
    static void setInterface6(FileDescriptor_ socket, int index) throws IOException {
        Sockets.setOption(socket.fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MULTICAST_IF, index);
    }

    @Body
    static int getInterface6(FileDescriptor_ socket) throws IOException {
        return Sockets.intOption(socket.fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MULTICAST_IF);
    }
}
