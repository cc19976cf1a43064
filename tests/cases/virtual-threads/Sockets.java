// With one carrier, virtual threads that block on sockets leave it to the others.
// jdk: 21+
// java: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

public class Sockets {
    static final int CLIENTS = 40;

    public static void main(String[] args) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        AtomicInteger sum = new AtomicInteger();
        CountDownLatch connected = new CountDownLatch(CLIENTS);
        try (ServerSocket server = new ServerSocket(0, CLIENTS, loopback);
                ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> accepting = executor.submit(() -> {
                for (int i = 0; i < CLIENTS; i++) {
                    Socket accepted = server.accept();
                    executor.submit(() -> {
                        try (accepted) {
                            accepted.getOutputStream().write(accepted.getInputStream().read() * 2);
                        }
                        return null;
                    });
                }
                return null;
            });
            Future<?>[] clients = new Future<?>[CLIENTS];
            for (int i = 0; i < CLIENTS; i++) {
                int id = i;
                clients[i] = executor.submit(() -> {
                    try (Socket socket = new Socket(loopback, server.getLocalPort())) {
                        connected.countDown();
                        connected.await();
                        socket.getOutputStream().write(id);
                        return sum.addAndGet(socket.getInputStream().read());
                    }
                });
            }
            accepting.get();
            for (Future<?> client : clients) client.get();
            System.out.println("echoed: " + sum);

            server.setSoTimeout(20);
            System.out.println(executor.submit(() -> {
                try {
                    return server.accept().toString();
                } catch (SocketTimeoutException e) {
                    return e.getMessage();
                }
            }).get());

            server.setSoTimeout(0);
            Thread waiting = Thread.startVirtualThread(() -> {
                try {
                    server.accept();
                } catch (IOException e) {
                    System.out.println(e);
                }
            });
            while (waiting.getState() != Thread.State.WAITING) Thread.sleep(1);
            waiting.interrupt();
            waiting.join();
        }
    }
}
