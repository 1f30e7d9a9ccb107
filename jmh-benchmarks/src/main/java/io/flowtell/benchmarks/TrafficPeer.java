package io.flowtell.benchmarks;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** The program at either end of a {@link RoutedPath}. A client's task prints its figures on one line. */
final class TrafficPeer {
    static final int CONCURRENT_CONNECTIONS = 16;

    private static final InetSocketAddress SERVER = new InetSocketAddress(RoutedPath.SERVER_ADDRESS, 7000);
    private static final int MESSAGE_BYTES = 200;

    /** Each connection has so many requests and replies, which is enough for a default model's verdict. */
    private static final int EXCHANGES = 2;

    private static final int FIRST_PACKETS = 2000;
    private static final long WARM_UP_NS = 1_500_000_000;
    private static final long MEASURED_NS = 2_000_000_000;
    private static final int TIMEOUT_MS = 10_000;
    private static final int ATTEMPT_MS = 20;

    private TrafficPeer() {}

    public static void main(String[] args) throws IOException, InterruptedException, ExecutionException {
        switch (args[0]) {
            case "serve" -> serve();
            case "first-packets" -> System.out.println(medianFirstPacketNs() / 1e3);
            case "connections" -> {
                long warmUp = connectFor(WARM_UP_NS);
                long measured = connectFor(MEASURED_NS);
                System.out.println(measured * 1e9 / MEASURED_NS + " " + (warmUp + measured));
            }
            default -> System.out.println(nsUntilAConnectionPasses(args[1], args[2]) / 1e6);
        }
    }

    /** Echoes TCP, and answers a datagram with the time at which it came. The namespaces share that clock. */
    private static void serve() throws IOException {
        try (ServerSocket listener = new ServerSocket(SERVER.getPort(), 1024);
                DatagramSocket datagrams = new DatagramSocket(SERVER)) {
            for (int i = 0; i < 2 * CONCURRENT_CONNECTIONS; i++) {
                Thread.ofPlatform().daemon().start(() -> echo(listener));
            }
            System.out.println("listening");
            DatagramPacket packet = new DatagramPacket(new byte[MESSAGE_BYTES], MESSAGE_BYTES);
            while (true) {
                datagrams.receive(packet);
                ByteBuffer.wrap(packet.getData()).putLong(System.nanoTime());
                datagrams.send(packet);
            }
        }
    }

    private static void echo(ServerSocket listener) {
        byte[] message = new byte[MESSAGE_BYTES];
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                while (socket.getInputStream().readNBytes(message, 0, MESSAGE_BYTES) == MESSAGE_BYTES) {
                    socket.getOutputStream().write(message);
                }
            } catch (IOException e) {
                // Clients end with a reset, which leaves no port waiting.
            }
        }
    }

    /** One way, a millisecond apart, so that each finds the router asleep. */
    private static long medianFirstPacketNs() throws IOException {
        long[] delays = new long[FIRST_PACKETS];
        for (int i = 0; i < delays.length; i++) {
            try (DatagramSocket socket = new DatagramSocket()) {
                DatagramPacket packet = new DatagramPacket(new byte[MESSAGE_BYTES], MESSAGE_BYTES, SERVER);
                socket.setSoTimeout(TIMEOUT_MS);
                long sentNs = System.nanoTime();
                socket.send(packet);
                socket.receive(packet);
                delays[i] = ByteBuffer.wrap(packet.getData()).getLong() - sentNs;
            }
            LockSupport.parkNanos(1_000_000);
        }
        Arrays.sort(delays);
        return delays[delays.length / 2];
    }

    private static long connectFor(long ns) throws InterruptedException, ExecutionException {
        long endNs = System.nanoTime() + ns;
        Callable<Long> client = () -> {
            long count = 0;
            for (; System.nanoTime() < endNs; count++) {
                converse(TIMEOUT_MS);
            }
            return count;
        };
        long total = 0;
        try (ExecutorService threads = Executors.newFixedThreadPool(CONCURRENT_CONNECTIONS)) {
            for (Future<Long> count : threads.invokeAll(Collections.nCopies(CONCURRENT_CONNECTIONS, client))) {
                total += count.get();
            }
        }
        return total;
    }

    private static long nsUntilAConnectionPasses(String signal, String pid) throws IOException, InterruptedException {
        converse(TIMEOUT_MS);
        Program.of("sh", "-c", "kill -" + signal + " " + pid).run();
        long startNs = System.nanoTime();
        for (int attempt = 0; attempt < TIMEOUT_MS / ATTEMPT_MS; attempt++) {
            try {
                converse(ATTEMPT_MS);
                return System.nanoTime() - startNs;
            } catch (SocketTimeoutException e) {
                // The next attempt is another connection.
            }
        }
        throw new IOException("no connection passed after the signal " + signal);
    }

    private static void converse(int timeoutMs) throws IOException {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.setSoLinger(true, 0);
            socket.setSoTimeout(timeoutMs);
            socket.connect(SERVER, timeoutMs);
            byte[] message = new byte[MESSAGE_BYTES];
            for (int i = 0; i < EXCHANGES; i++) {
                socket.getOutputStream().write(message);
                if (socket.getInputStream().readNBytes(message, 0, MESSAGE_BYTES) != MESSAGE_BYTES) {
                    throw new IOException("the server closed a connection early");
                }
            }
        }
    }
}
