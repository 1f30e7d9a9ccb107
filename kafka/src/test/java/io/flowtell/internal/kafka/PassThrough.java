package io.flowtell.internal.kafka;

import java.io.IOException;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/** The benchmark's peer: {@code BROKERS SOURCE TARGET THREADS}. It copies a topic exactly once, with Flowtell's settings of the clients. */
final class PassThrough {
    private PassThrough() {}

    public static void main(String[] args) throws IOException {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(args[1], Consumed.with(Serdes.ByteArray(), Serdes.ByteArray()))
                .to(args[2], Produced.with(Serdes.ByteArray(), Serdes.ByteArray()));
        new KafkaStreams(
                        builder.build(),
                        ClientSettings.read(args[0], null).forStreams("to-" + args[2], Integer.parseInt(args[3])))
                .start();
    }
}
