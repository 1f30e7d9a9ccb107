package io.flowtell.cli;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;

/** A program that sends back what it gets, on a range of TCP ports. It prints a line once it listens. */
final class EchoServer {
    static final int FIRST_PORT = 7000;
    private static final int PORTS = 200;

    private EchoServer() {}

    public static void main(String[] args) throws IOException {
        for (int port = FIRST_PORT; port < FIRST_PORT + PORTS; port++) {
            ServerSocket listener = new ServerSocket(port);
            Thread.startVirtualThread(() -> serve(listener));
        }
        System.out.println("listening");
        System.in.read();
    }

    private static void serve(ServerSocket listener) {
        try (Socket socket = listener.accept()) {
            socket.getInputStream().transferTo(socket.getOutputStream());
        } catch (IOException e) {
            // The client sees the connection fail.
        }
    }
}
