package demitasse.os;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import stub.java.net.Inet6Address_;
import stub.java.net.InterfaceAddress_;
import stub.java.net.NetworkInterface_;

/** The machine's network interfaces. */
public final class Interfaces {
    public static final int IFF_UP = 1, IFF_LOOPBACK = 8, IFF_POINTOPOINT = 0x10, IFF_RUNNING = 0x40;
    public static final int IFF_MULTICAST = 0x1000;
    public static final int SIOCGIFFLAGS = 0x8913, SIOCGIFMTU = 0x8921, SIOCGIFHWADDR = 0x8927, SIOCGIFINDEX = 0x8933;

    private Interfaces() {}

    /** For each address, four entries: the interface's name, the address, its mask, and the broadcast or nothing. */
    private static native byte[][] addresses() throws SocketException;

    /** Fills {@code answer} with the union that follows the name in a {@code struct ifreq}. */
    private static native int request(byte[] name, int request, byte[] answer);

    public static ByteBuffer ask(String name, int request) throws SocketException {
        ByteBuffer answer = Sockets.struct(24);
        Sockets.checkOption(request(Names.encode(name), request, answer.array()));
        return answer;
    }

    public static boolean has(String name, int flags) throws SocketException {
        return (ask(name, SIOCGIFFLAGS).getShort() & flags) == flags;
    }

    /** The interfaces that have an address. Like their addresses, they come in the reverse of the kernel's order. */
    public static NetworkInterface_[] all() throws IOException {
        List<NetworkInterface_> all = new ArrayList<>();
        boolean ipv6 = Sockets.ipv6Available();
        byte[][] rows = addresses();
        for (int row = 0; row < rows.length; row += 4) {
            if (rows[row + 1].length > 4 && !ipv6) {
                continue;
            }
            String name = Names.decode(rows[row]);
            int colon = name.indexOf(':');
            NetworkInterface_ device = named(all, colon < 0 ? name : name.substring(0, colon));
            bind(device, rows[row + 1], rows[row + 2], rows[row + 3]);
            if (colon >= 0) {
                List<NetworkInterface_> aliases = new ArrayList<>(Arrays.asList(device.childs));
                NetworkInterface_ alias = named(aliases, name);
                alias.parent = device;
                alias.virtual = true;
                bind(alias, rows[row + 1], rows[row + 2], rows[row + 3]);
                device.childs = aliases.toArray(device.childs);
            }
        }
        return all.toArray(new NetworkInterface_[0]);
    }

    private static NetworkInterface_ named(List<NetworkInterface_> known, String name) throws SocketException {
        for (NetworkInterface_ candidate : known) {
            if (candidate.name.equals(name)) {
                return candidate;
            }
        }
        NetworkInterface_ added = new NetworkInterface_();
        added.name = added.displayName = name;
        added.index = ask(name, SIOCGIFINDEX).getInt();
        added.addrs = new InetAddress[0];
        added.bindings = new InterfaceAddress_[0];
        added.childs = new NetworkInterface_[0];
        known.add(0, added);
        return added;
    }

    private static void bind(NetworkInterface_ device, byte[] host, byte[] mask, byte[] broadcast) throws IOException {
        InterfaceAddress_ binding = new InterfaceAddress_();
        if (host.length == 4) {
            binding.address = InetAddress.getByAddress(host);
        } else {
            binding.address = Inet6Address.getByAddress(null, host, device.index);
            Inet6Address_.Inet6AddressHolder_ holder = ((Inet6Address_) (Object) binding.address).holder6;
            holder.scope_ifname = device;
            holder.scope_ifname_set = true;
        }
        binding.broadcast = broadcast.length == 4 ? (Inet4Address) InetAddress.getByAddress(broadcast) : null;
        binding.maskLength = (short) BitSet.valueOf(mask).cardinality();
        device.addrs = prepend(binding.address, device.addrs);
        device.bindings = prepend(binding, device.bindings);
    }

    private static <T> T[] prepend(T first, T[] rest) {
        T[] all = Arrays.copyOf(rest, rest.length + 1);
        System.arraycopy(rest, 0, all, 1, rest.length);
        all[0] = first;
        return all;
    }
}
