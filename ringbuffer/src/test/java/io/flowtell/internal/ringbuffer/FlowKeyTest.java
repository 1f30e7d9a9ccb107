package io.flowtell.internal.ringbuffer;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.TestPacket;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowKeyTest {
    /** Few values, so that endpoints often agree in some parts, and extreme, so that their differences overflow. */
    private static final long[] HALVES = {1, 2, -1, Long.MIN_VALUE, Long.MAX_VALUE};

    private static final int[] PORTS = {0, 1, 32_768, 65_535};

    @Property(seed = "1", tries = 2000)
    void bothDirectionsShareAKeyAndHashAndAreOppositeSides(@ForAll Random random, @ForAll boolean ipv6) {
        String one = endpoint(random, ipv6);
        String other = endpoint(random, ipv6);
        List<TestPacket> packets = Conversation.udp(one, other).data(1, -1).packets();
        FlowHash hash = new FlowHash(random.nextLong());
        try (MemoryBudget budget = new MemoryBudget(1024)) {
            long out = key(budget, packets.get(0));
            long back = key(budget, packets.get(1));
            int sender = FlowKey.senderSide(packets.get(0).decode());

            assertThat(FlowKey.equal(out, back)).isTrue();
            assertThat(hash(hash, packets.get(0))).isEqualTo(hash(hash, packets.get(1)));
            assertThat(FlowKey.senderSide(packets.get(1).decode())).isEqualTo(one.equals(other) ? sender : sender ^ 1);
            assertThat(endpoint(out, sender)).isEqualTo(one);
            assertThat(endpoint(out, sender ^ 1)).isEqualTo(other);
            assertThat(FlowKey.protocol(out)).isEqualTo(IpProtocol.UDP);
        }
    }

    @Test
    void everyPartOfTheTupleTellsFlowsApart() {
        try (MemoryBudget budget = new MemoryBudget(4096)) {
            List<Long> keys = Stream.of(
                            Conversation.udp("[::1]:1", "[::5]:2"),
                            Conversation.tcp("[::1]:1", "[::5]:2"),
                            Conversation.udp("0.0.0.1:1", "0.0.0.5:2"),
                            Conversation.udp("[::1]:2", "[::5]:1"),
                            Conversation.udp("[::1]:3", "[::5]:2"),
                            Conversation.udp("[::1]:1", "[::5]:3"),
                            Conversation.udp("[::2]:1", "[::5]:2"),
                            Conversation.udp("[::1]:1", "[::6]:2"),
                            Conversation.udp("[1::1]:1", "[::5]:2"),
                            Conversation.udp("[::1]:1", "[1::5]:2"))
                    .map(conversation ->
                            key(budget, conversation.data(1).packets().getFirst()))
                    .toList();

            assertThat(keys)
                    .allSatisfy(key -> assertThat(keys)
                            .filteredOn(other -> FlowKey.equal(key, other))
                            .hasSize(1));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"192.0.2.1:%1$d", "10.0.%2$d.%3$d:5000", "[2001:db8::%1$x]:5000", "[2001:db8:%1$x::1]:5000"})
    void similarFlowsSpreadEvenlyOverShardsAndSlots(String clients) {
        String server = clients.startsWith("[") ? "[2001:db8::1]:53" : "192.0.2.2:53";
        List<TestPacket> flows = IntStream.range(0, 200 * FlowHash.SHARDS)
                .mapToObj(i -> Conversation.udp(clients.formatted(i, i >> 8, i & 255), server)
                        .data(1)
                        .packets()
                        .getFirst())
                .toList();
        Set<Integer> firstHashes = new HashSet<>();
        for (long seed = 0; seed < 3; seed++) {
            FlowHash flowHash = new FlowHash(seed);
            int[] shards = new int[FlowHash.SHARDS];
            int[] slots = new int[64];
            for (TestPacket flow : flows) {
                int hash = hash(flowHash, flow);
                shards[FlowHash.shard(hash)]++;
                slots[hash >>> 26]++;
            }
            // Five standard deviations.
            assertThat(IntStream.concat(Arrays.stream(shards), Arrays.stream(slots)))
                    .allSatisfy(count -> assertThat(count).isBetween(130, 270));
            firstHashes.add(hash(flowHash, flows.getFirst()));
        }
        assertThat(firstHashes).hasSize(3);
    }

    private static int hash(FlowHash hash, TestPacket frame) {
        Packet packet = frame.decode();
        return hash.of(packet, FlowKey.tuple(packet, FlowKey.senderSide(packet)));
    }

    private static long key(MemoryBudget budget, TestPacket frame) {
        Packet packet = frame.decode();
        long key = budget.allocate(FlowKey.BYTES);
        int side = FlowKey.senderSide(packet);
        FlowKey.write(key, packet, side, FlowKey.tuple(packet, side));
        return key;
    }

    private static String endpoint(long key, int side) {
        return Headers.endpoint(
                FlowKey.isIpv6(key),
                FlowKey.addressHigh(key, side),
                FlowKey.addressLow(key, side),
                FlowKey.port(key, side));
    }

    private static String endpoint(Random random, boolean ipv6) {
        return Headers.endpoint(
                ipv6,
                HALVES[random.nextInt(HALVES.length)],
                HALVES[random.nextInt(HALVES.length)],
                PORTS[random.nextInt(PORTS.length)]);
    }
}
