import com.sun.net.httpserver.HttpServer;
import java.io.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;
import jdk.net.ExtendedSocketOptions;

/** Sockets on the loopback interface. A thread that waits for one must not stop the others. */
public class Sockets {
    static void show(String label, Callable<Object> action) {
        try {
            System.out.println(label + ": " + action.call());
        } catch (Exception | LinkageError e) {
            System.out.println(label + ": " + e);
        }
    }

    static final InetAddress LOCAL = InetAddress.getLoopbackAddress();
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(LOCAL, 0);

    static FutureTask<Object> start(Callable<Object> action) {
        FutureTask<Object> task = new FutureTask<>(action);
        new Thread(task).start();
        return task;
    }

    /** Runs {@code ending} while another thread waits in {@code blocked}. */
    static void wake(String label, Callable<Object> blocked, Closeable ending) throws Exception {
        Thread thread = new Thread(() -> show(label, blocked));
        thread.start();
        Thread.sleep(100);
        if (ending == null) {
            thread.interrupt();
        } else {
            ending.close();
        }
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        streams();
        channels();
        selectors();
        datagrams();
        unixDomain();
        names();
        http();
    }

    static void streams() throws Exception {
        var server = new ServerSocket(0, 5, LOCAL);
        var client = new Socket(LOCAL, server.getLocalPort());
        var served = server.accept();
        show("peer", () -> served.getRemoteSocketAddress().equals(client.getLocalSocketAddress()));
        var reader = start(() -> served.getInputStream().readAllBytes().length);
        client.getOutputStream().write(new byte[8 << 20]);
        client.shutdownOutput();
        show("bulk", reader::get);
        client.setSoTimeout(20);
        show("timeout", () -> client.getInputStream().read());
        client.setTcpNoDelay(true);
        client.setSendBufferSize(32768);
        client.setTrafficClass(0x10);
        client.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, 77);
        served.setSoLinger(true, 0);
        show("options", () -> List.of(client.getTcpNoDelay(), client.getSendBufferSize(), client.getTrafficClass(),
                client.getOption(ExtendedSocketOptions.TCP_KEEPIDLE), client.getSoLinger(), served.getSoLinger()));
        served.close();
        client.setSoTimeout(0);
        show("reset", () -> client.getInputStream().read());
        show("broken", () -> { client.getOutputStream().write(1); return null; });
        show("in use", () -> new ServerSocket(server.getLocalPort(), 5, LOCAL));
        var idle = new Socket(LOCAL, server.getLocalPort());
        var idlePeer = server.accept();
        wake("closed read", () -> idle.getInputStream().read(), idle);
        show("peer closed", () -> idlePeer.getInputStream().read());
        wake("closed accept", server::accept, server);
        try (var deaf = new Socket()) {
            deaf.bind(ANY_PORT);
            show("refused", () -> new Socket(LOCAL, deaf.getLocalPort()));
        }
    }

    static void channels() throws Exception {
        var server = ServerSocketChannel.open().bind(ANY_PORT);
        var client = SocketChannel.open(server.getLocalAddress());
        var served = server.accept();
        var reader = start(() -> Channels.newInputStream(served).readNBytes(9 << 20).length);
        show("gather", () -> client.write(new ByteBuffer[] {ByteBuffer.allocate(4 << 20), ByteBuffer.allocate(5 << 20)}));
        show("received", reader::get);
        wake("interrupted read", () -> client.read(ByteBuffer.allocate(1)), null);
        wake("closed accept", server::accept, server);
        Pipe pipe = Pipe.open();
        reader = start(() -> Channels.newInputStream(pipe.source()).readNBytes(1 << 20).length);
        show("pipe", () -> pipe.sink().write(ByteBuffer.allocate(1 << 20)));
        show("pipe", reader::get);
        wake("closed pipe", () -> pipe.source().read(ByteBuffer.allocate(1)), pipe.source());
        show("broken pipe", () -> pipe.sink().write(ByteBuffer.allocate(1)));

        try (var listener = AsynchronousServerSocketChannel.open().bind(ANY_PORT); var caller = AsynchronousSocketChannel.open()) {
            var accepted = listener.accept();
            caller.connect(listener.getLocalAddress()).get();
            var read = accepted.get().read(ByteBuffer.allocate(9));
            show("asynchronous", () -> caller.write(ByteBuffer.allocate(4)).get() + " " + read.get());
        }
    }

    static void selectors() throws Exception {
        try (var selector = Selector.open(); var server = ServerSocketChannel.open().bind(ANY_PORT); var client = SocketChannel.open()) {
            server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            show("idle", () -> selector.selectNow() + " " + selector.select(10) + " " + server.accept());
            wake("woken", selector::select, selector::wakeup);
            wake("interrupted", selector::select, null);
            client.configureBlocking(false);
            client.connect(server.getLocalAddress());
            show("acceptable", selector::select);
            var served = server.accept();
            show("connected", client::finishConnect);
            show("nothing yet", () -> client.read(ByteBuffer.allocate(1)));
            SelectionKey key = client.register(selector, SelectionKey.OP_READ);
            wake("readable", () -> selector.select() + " " + key.isReadable(), served);
        }
    }

    static void datagrams() throws Exception {
        try (var one = new DatagramSocket(ANY_PORT); var two = DatagramChannel.open().bind(ANY_PORT)) {
            var packet = new DatagramPacket(new byte[3], 3);
            wake("datagram", () -> { one.receive(packet); return new String(packet.getData()); },
                    () -> two.send(ByteBuffer.wrap("mocha".getBytes()), one.getLocalSocketAddress()));
            show("sender", () -> packet.getSocketAddress().equals(two.getLocalAddress()));
            two.connect(one.getLocalSocketAddress());
            wake("closed receive", () -> { one.receive(packet); return null; }, one);
            two.write(ByteBuffer.allocate(1));
            show("unreachable", () -> two.read(ByteBuffer.allocate(1)));
            show("disconnected", () -> two.disconnect().isConnected());
        }
    }

    static void unixDomain() throws Exception {
        var address = UnixDomainSocketAddress.of("s\u00f6cket");
        show("absent", () -> SocketChannel.open(address));
        try (var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address); var client = SocketChannel.open(address)) {
            var served = server.accept();
            show("unix", () -> server.getLocalAddress() + " [" + served.getRemoteAddress() + "] " + client.write(ByteBuffer.allocate(2)));
            show("peer", () -> served.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName().equals(System.getProperty("user.name")));
        }
        show("too long", () -> SocketChannel.open(UnixDomainSocketAddress.of("x".repeat(200))));
    }

    static void names() throws Exception {
        show("localhost", () -> InetAddress.getByName("localhost"));
        show("reverse", () -> InetAddress.getByAddress(new byte[] {127, 0, 0, 1}).getCanonicalHostName());
        NetworkInterface loopback = NetworkInterface.getByInetAddress(LOCAL);
        show("interface", () -> List.of(loopback, loopback.isUp(), loopback.isLoopback(), loopback.isPointToPoint(),
                loopback.getMTU() > 0, loopback.getHardwareAddress() == null,
                loopback.equals(NetworkInterface.getByIndex(loopback.getIndex())), NetworkInterface.getByName("none") == null));
        show("binding", () -> loopback.getInterfaceAddresses().stream().filter(it -> it.getAddress().equals(LOCAL)).toList());
    }

    static void http() throws Exception {
        HttpServer server = HttpServer.create(ANY_PORT, 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (var body = exchange.getResponseBody()) {
                body.write(exchange.getRequestURI().getPath().getBytes());
            }
        });
        server.start();
        URI uri = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/ristretto");
        show("URL", () -> new String(uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream().readAllBytes()));
        server.stop(0);
    }
}
