package stub.jdk.net;

import demitasse.Body;
import demitasse.os.Errno;
import demitasse.os.Io;
import demitasse.os.Sockets;
import java.net.SocketException;
import java.nio.ByteBuffer;

final class LinuxSocketOptions_ {
    @Body
    static boolean keepAliveOptionsSupported0() {
        return true;
    }

    @Body
    static boolean quickAckSupported0() {
        return true;
    }

    @Body
    static boolean incomingNapiIdSupported0() {
        int fd = Sockets.open(Sockets.AF_UNIX, Sockets.SOCK_STREAM);
        return fd >= 0
                && Sockets.getOption(fd, Sockets.SOL_SOCKET, Sockets.SO_INCOMING_NAPI_ID, new byte[4]) == 0
                        & Io.close(fd) == 0;
    }

    @Body
    static int getIncomingNapiId0(int fd) throws SocketException {
        return Sockets.intOption(fd, Sockets.SOL_SOCKET, Sockets.SO_INCOMING_NAPI_ID);
    }

    @Body
    static void setTcpKeepAliveProbes0(int fd, int value) throws SocketException {
        Sockets.setOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPCNT, value);
    }

    @Body
    static int getTcpKeepAliveProbes0(int fd) throws SocketException {
        return Sockets.intOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPCNT);
    }

    @Body
    static void setTcpKeepAliveTime0(int fd, int value) throws SocketException {
        Sockets.setOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPIDLE, value);
    }

    @Body
    static int getTcpKeepAliveTime0(int fd) throws SocketException {
        return Sockets.intOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPIDLE);
    }

    @Body
    static void setTcpKeepAliveIntvl0(int fd, int value) throws SocketException {
        Sockets.setOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPINTVL, value);
    }

    @Body
    static int getTcpKeepAliveIntvl0(int fd) throws SocketException {
        return Sockets.intOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_KEEPINTVL);
    }

    @Body
    static void setQuickAck0(int fd, boolean on) throws SocketException {
        Sockets.setOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_QUICKACK, on ? 1 : 0);
    }

    @Body
    static boolean getQuickAck0(int fd) throws SocketException {
        return Sockets.intOption(fd, Sockets.IPPROTO_TCP, Sockets.TCP_QUICKACK) != 0;
    }

    @Body
    static void setIpDontFragment0(int fd, boolean on, boolean ipv6) throws SocketException {
        int discovery = on ? Sockets.IP_PMTUDISC_DO : Sockets.IP_PMTUDISC_DONT;
        if (ipv6) {
            Sockets.setOption(fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MTU_DISCOVER, discovery);
        }
        Sockets.setOption(fd, Sockets.IPPROTO_IP, Sockets.IP_MTU_DISCOVER, discovery);
    }

    @Body
    static boolean getIpDontFragment0(int fd, boolean ipv6) throws SocketException {
        int discovery = ipv6
                ? Sockets.intOption(fd, Sockets.IPPROTO_IPV6, Sockets.IPV6_MTU_DISCOVER)
                : Sockets.intOption(fd, Sockets.IPPROTO_IP, Sockets.IP_MTU_DISCOVER);
        return discovery == Sockets.IP_PMTUDISC_DO;
    }

    /** Packs the user and group of a {@code struct ucred}. */
    @Body
    static long getSoPeerCred0(int fd) throws SocketException {
        ByteBuffer peer = Sockets.option(fd, Sockets.SOL_SOCKET, Sockets.SO_PEERCRED, 12);
        Sockets.checkOption(peer.getInt(4) == -1 ? -Errno.ENOTCONN : 0);
        return (long) peer.getInt(4) << 32 | peer.getInt(8) & 0xffff_ffffL;
    }
}
