# shellcheck shell=bash disable=SC2154
# Echo requests from ping. Each run has an address of its own, and so is a flow of its own.

icmp_serve() {
  local host
  between icmp_first_host 2 70
  for ((host = icmp_first_host; host < icmp_first_host + RUNS[icmp]; host++)); do
    echo "address add ${server_net[4]}$host/24 dev eth0"
    echo "address add ${server_net[6]}$host/64 dev eth0"
  done | ip -n server -batch -
}

icmp_flow() {
  local count size
  between count 1 4
  between size 0 1200
  pick size 56 56 56 32 64 "$size" "$size"
  client ping -nq -c "$count" -i 0.05 -s "$size" "${server_net[$peer_family]}$((icmp_first_host + $1))"
}
