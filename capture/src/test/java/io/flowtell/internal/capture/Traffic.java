package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.Conversation.Side.CLIENT;
import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static java.time.Duration.ofMillis;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many conversations as one capture. */
public final class Traffic {
    private static final int SNAP_LENGTH = 96;

    /** In milliseconds: at and just past each of the default timeouts. */
    private static final int[] SILENCES = {30, 700, 2000, 2001, 60_000, 60_001, 300_000, 300_001};

    private Traffic() {}

    public static List<TestPacket> interleave(Conversation... conversations) {
        return inTimeOrder(Arrays.stream(conversations).flatMap(conversation -> conversation.packets().stream()));
    }

    /**
     * Conversations that start within ten seconds, each on its own 5-tuple, with silences, copies, reordering, offloaded
     * packets, missed handshakes and reused ports.
     */
    public static List<TestPacket> random(long seed, int conversations) {
        Random random = new Random(seed);
        return inTimeOrder(IntStream.range(0, conversations)
                .mapToObj(number -> conversation(random, number))
                .flatMap(conversation -> conversation.packets().stream())
                .map(packet -> packet.snap(SNAP_LENGTH)));
    }

    private static List<TestPacket> inTimeOrder(Stream<TestPacket> packets) {
        return packets.sorted(Comparator.comparingLong(TestPacket::timestampNs)).toList();
    }

    private static Conversation conversation(Random random, int number) {
        boolean ipv6 = random.nextInt(4) == 0;
        String client =
                (ipv6 ? "[2001:db8:%x::1]:%d" : "198.51.100.%d:%d").formatted(number % 250, 40_000 + number / 250);
        String server = (ipv6 ? "[2001:db8:80::2]:" : "192.0.2.2:") + (random.nextBoolean() ? 53 : 443);
        boolean tcp = random.nextInt(3) > 0;
        Conversation conversation = tcp ? Conversation.tcp(client, server) : Conversation.udp(client, server);
        conversation.at(START_NS + random.nextInt(10_000_000) * 1000L);
        if (tcp && random.nextInt(5) > 0) {
            conversation.handshake(1300, 1300);
        } else {
            conversation.data(size(random, 1200));
        }
        for (int steps = random.nextInt(1 << random.nextInt(6)); steps > 0; steps--) {
            switch (random.nextInt(tcp ? 12 : 6)) {
                case 0 -> conversation.after(ofMillis(SILENCES[random.nextInt(SILENCES.length)]));
                case 1 -> conversation.data(size(random, 1200)).repeat(1);
                case 2 ->
                    conversation.data(size(random, 1200), size(random, 1200)).reorder();
                case 6 -> conversation.data(size(random, 5000));
                case 7 -> conversation.flags(random.nextBoolean() ? CLIENT : SERVER, ACK);
                case 8 -> conversation.close();
                case 9 -> conversation.flags(SERVER, random.nextBoolean() ? RST : FIN | ACK);
                case 10 -> conversation.handshake(1300, 1300);
                default -> conversation.data(size(random, 1200));
            }
        }
        return conversation;
    }

    private static int size(Random random, int most) {
        return random.nextInt(8, most) * (random.nextBoolean() ? 1 : -1);
    }
}
