package io.flowtell.cli;

import static io.flowtell.cli.RoutedNetwork.SERVER;
import static io.flowtell.cli.RoutedNetwork.await;
import static io.flowtell.cli.RoutedNetwork.packets;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.cli.RoutedNetwork.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever happens to Flowtell, the router goes on forwarding. */
class InlineFailureIT extends InlineRig {
    @Test
    void trafficOutlivesAKillAndTheNextRunReplacesTheLeftovers() throws Exception {
        List<String> before = rules();
        Inline killed = start("--queue", "0");
        List<String> installed = rules();
        Connection voice = network.connect(SERVER, VOICE).classified();
        ProcessHandle watchdog = watchdog(killed);
        Process load = network.startLoad();

        killed.process.destroyForcibly().waitFor();

        assertThat(voice.arrivesWithDscp(EF)).isTrue();
        network.connect(SERVER, VOICE).talk(3);
        assertThat(load.waitFor()).isZero();
        // A zombie has no command.
        await("the watchdog's end", () -> watchdog.info().command().isEmpty());

        Inline next = start("--queue", "0").awaitMessage("left behind");
        assertThat(rules()).containsExactlyInAnyOrderElementsOf(installed);
        assertThat(voice.arrivesWithDscp(EF)).isTrue();

        next.stop();
        assertThat(rules()).isEqualTo(before);
        assertThat(voice.arrivesWithDscp(0)).isTrue();
    }

    @Test
    void theWatchdogLetsFlowsByWhileItIsStopped() throws Exception {
        Inline inline = start("--queue", "0");
        Connection voice = network.connect(SERVER, VOICE).classified();
        ProcessHandle first = watchdog(inline);
        first.destroyForcibly();
        await("another watchdog", () -> watchdogs(inline).stream().anyMatch(other -> !other.equals(first)));
        Process load = network.startLoad();

        inline.signal("STOP");

        assertThat(voice.arrivesWithDscp(EF)).isTrue();
        network.connect(SERVER, VOICE).talk(3);
        assertThat(load.waitFor()).isZero();

        inline.signal("CONT");
        inline.awaitMessage("the watchdog let new flows by");
        assertThat(network.connect(SERVER, VOICE).classified().arrivesWithDscp(EF))
                .isTrue();
    }

    @Test
    void aFullQueueLetsPacketsByAndCountsThem() throws Exception {
        int datagrams = 8000;
        network.server.shell("iptables -A INPUT -p udp -j DROP");
        Inline inline = start("--queue", "0", "--stats", "stats.json");
        network.connect(SERVER, VOICE).classified();
        // With the watchdog stopped too, nothing but the size of the queue lets packets by.
        signal("STOP", watchdog(inline).pid());
        inline.signal("STOP");

        network.client.run(
                "bash", "-c", "for ((i = 0; i < " + datagrams + "; i++)); do echo >/dev/udp/$0/9; done", SERVER);
        long bypassed = packets(network.server, "iptables -S INPUT", "udp");
        inline.signal("CONT");

        assertThat(bypassed).isBetween(1L, datagrams - 1L);
        await("the rest", () -> packets(network.server, "iptables -S INPUT", "udp") == datagrams);
        // The gap shows in the id of the next packet.
        network.connect(SERVER, VOICE).talk(1);
        signal("CONT", watchdog(inline).pid());
        inline.stop();
        assertThat(folder.resolve("stats.json")).content().containsPattern("\"bypassed\" ?: ?" + bypassed + "\\b");
    }

    @Test
    void repairsRulesThatWereFlushedOrAreNoLongerLast() throws Exception {
        start("--queue", "0");
        List<String> installed = network.router.shell("ip6tables -t mangle -S");

        network.router.shell("iptables -t mangle -A FORWARD -d 10.0.3.1 -j DROP");
        await(
                "the jump's move",
                () -> network.router
                        .shell("iptables -t mangle -S FORWARD")
                        .equals(List.of(
                                "-P FORWARD ACCEPT", "-A FORWARD -d 10.0.3.1/32 -j DROP", "-A FORWARD -j FLOWTELL")));

        network.router.shell("ip6tables -t mangle -F");
        await("the rules", () -> network.router.shell("ip6tables -t mangle -S").equals(installed));

        String counting = "/proc/sys/net/netfilter/nf_conntrack_acct";
        network.router.shell("echo 0 >" + counting);
        await("packet counts", () -> network.router.shell("cat " + counting).equals(List.of("1")));
    }

    @Test
    void refusesToStartWhereItCouldNotWorkAndChangesNothing() throws Exception {
        new Inline(List.of("setpriv", "--bounding-set", "-net_admin"), "--queue", "0")
                .finish()
                .failed(1, "CAP_NET_ADMIN");

        Inline running = start("--queue", "7");
        List<String> installed = rules();
        new Inline(List.of(), "--queue", "8").finish().failed(1, "another Flowtell is running on queue 7");
        assertThat(rules()).isEqualTo(installed);

        running.signal("STOP");
        network.router.shell("iptables -t mangle -F; ip6tables -t mangle -F");
        new Inline(List.of(), "--queue", "6:7").finish().failed(1, "another program has queue 7");
        running.signal("CONT");
        running.stop();

        network.router.shell("ip6tables -t mangle -P FORWARD DROP");
        new Inline(List.of(), "--queue", "0").finish().failed(1, "policy DROP");
        assertThat(rules()).noneMatch(rule -> rule.contains("FLOWTELL"));
    }

    private static ProcessHandle watchdog(Inline inline) {
        return watchdogs(inline).getFirst();
    }

    private static List<ProcessHandle> watchdogs(Inline inline) {
        return inline.process
                .children()
                .filter(child -> child.info().command().orElse("").endsWith("bash"))
                .toList();
    }
}
