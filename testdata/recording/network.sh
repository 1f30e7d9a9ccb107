# shellcheck shell=bash disable=SC2034
# The path that is recorded, built afresh for each capture. No namespace has a default route.
#
#   client eth0 --- to-client router to-server --- eth0 server

declare -A port=() client_net=() server_net=() server_address=() server_names=()
peer_family='' peer_address='' peer_name=''

# network_up [MTU [PERCENT_IPV6]]
network_up() {
  local nets=(192.0.2. 198.51.100. 203.0.113.) first=$((RANDOM % 3)) mtu timestamps host namespace
  pick mtu 1500 1500 1500 1492 1420 1400 1280
  pick ipv6_percent 0 20 50 100
  pick timestamps 1 1 0
  mtu=${1:-$mtu}
  ipv6_percent=${2:-$ipv6_percent}
  port=([dns]=53 [http]=80 [iperf]=5201 [ntp]=123 [postgresql]=5432 [quic]=443 [rtp]=5004 [ssh]=22
    [stun]=3478 [tls]=443)
  client_net=([4]=${nets[first]} [6]=2001:db8:$((1 + RANDOM % 4000))::)
  server_net=([4]=${nets[(first + 1 + RANDOM % 2) % 3]} [6]=2001:db8:$((5000 + RANDOM % 4000))::)

  for namespace in client router server; do
    ip netns add "$namespace"
    ip -n "$namespace" link set lo up
    set_kernel_option "$namespace" ipv6/conf/default/accept_dad 0
    set_kernel_option "$namespace" ipv4/tcp_timestamps "$timestamps"
  done
  set_kernel_option router ipv4/ip_forward 1
  set_kernel_option router ipv6/conf/all/forwarding 1
  between host 2 254
  attach client "$mtu" "$host" "${client_net[4]}" "${client_net[6]}" "${server_net[4]}" "${server_net[6]}"
  between host 100 254
  attach server "$mtu" "$host" "${server_net[4]}" "${server_net[6]}" "${client_net[4]}" "${client_net[6]}"
  server_address=([4]=${server_net[4]}$host [6]=${server_net[6]}$host)
  name_server
  await "the IPv4 path" is_reachable "${server_address[4]}"
  await "the IPv6 path" is_reachable "${server_address[6]}"
}

set_kernel_option() {
  on "$1" tee "/proc/sys/net/$2" <<<"$3" >/dev/null
}

# Joins a namespace to the router, with offloads off and a route to the far side only.
attach() {
  local namespace=$1 mtu=$2 host=$3 net4=$4 net6=$5 far4=$6 far6=$7
  ip -n router -batch - <<END
link add name to-$namespace mtu $mtu type veth peer name eth0 mtu $mtu netns $namespace
address add ${net4}1/24 dev to-$namespace
address add ${net6}1/64 dev to-$namespace
link set to-$namespace up
END
  ip -n "$namespace" -batch - <<END
address add $net4$host/24 dev eth0
address add $net6$host/64 dev eth0
link set eth0 up
route add ${far4}0/24 via ${net4}1
route add $far6/64 via ${net6}1
END
  on router ethtool -K "to-$namespace" tso off gso off gro off tx off >/dev/null 2>&1
  on "$namespace" ethtool -K eth0 tso off gso off gro off tx off >/dev/null 2>&1
}

# A name has one address, so that a client's choice of name is its choice of IP version.
name_server() {
  local family count name
  echo "127.0.0.1 localhost recorder.test" >/etc/hosts
  server_names=()
  for family in 4 6; do
    for ((count = 0; count < 6; count++)); do
      host_name name
      server_names[$family]+="$name "
      echo "${server_address[$family]} $name" >>/etc/hosts
    done
  done
}

is_reachable() {
  on client ping -nq -c 1 -W 1 "$1" >/dev/null 2>&1
}

use_other_ports() {
  local label
  for label in "${!port[@]}"; do port[$label]=$((2 * (4000 + RANDOM % 11000))); done
}

# pick_peer [4|6] sets peer_family, peer_address and peer_name for the next client.
pick_peer() {
  local names
  peer_family=4
  if chance "$ipv6_percent"; then peer_family=6; fi
  peer_family=${1:-$peer_family}
  peer_address=${server_address[$peer_family]}
  read -ra names <<<"${server_names[$peer_family]}"
  pick peer_name "${names[@]}"
}

network_down() {
  local namespace
  for namespace in client router server; do ip netns delete "$namespace" 2>/dev/null || true; done
}
