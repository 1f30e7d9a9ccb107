# shellcheck shell=bash disable=SC2034,SC2154
# Starts and stops captures. A file replaces the committed one only if it lost no packet.

readonly SHORT_SNAP=128 WHOLE_SNAP=2048
# Leaves out ARP, neighbour discovery and ICMP errors.
readonly FILTER='tcp or udp or (icmp and (icmp[0] = 0 or icmp[0] = 8)) or (icmp6 and (ip6[40] = 128 or ip6[40] = 129))'
declare -A captures_by_pid=()

# capture_start NAMESPACE INTERFACE FILE TCPDUMP_OPTION...
capture_start() {
  local file=$work/${3##*/}
  ip netns exec "$1" tcpdump -i "$2" -Z root --immediate-mode -B 8192 "${@:4}" -w - "$FILTER" \
    >"$file" 2>"$file.log" &
  capture_started $! "$3" 'listening on'
}

# capture_start_pcapng NAMESPACE INTERFACE FILE
capture_start_pcapng() {
  local file=$work/${3##*/}
  ip netns exec "$1" dumpcap -q -i "$2" -f "$FILTER" -w - >"$file" 2>"$file.log" &
  capture_started $! "$3" '^File:'
}

capture_started() {
  services+=("$1")
  captures_by_pid[$1]=$2
  await "the capture of $2" grep -qs "$3" "$work/${2##*/}.log"
}

capture_stop() {
  local pid name file running
  # Lets the last connections close, and dumpcap empty its buffer.
  sleep 0.6
  for pid in "${!captures_by_pid[@]}"; do
    name=${captures_by_pid[$pid]}
    file=$work/${name##*/}
    kill "$pid"
    wait "$pid"
    for running in "${!services[@]}"; do
      if ((services[running] == pid)); then unset 'services[running]'; fi
    done
    grep -qE '^0 packets dropped by kernel|dropped on interface .*: [0-9]+/0 ' "$file.log" ||
      die "$name lost packets: record it again on a quieter machine"
    if [[ $name == *.pcapng ]]; then python3 "$here/recording/scrub_pcapng.py" "$file"; fi
    install -D -m 644 "$file" "$here/$name"
    rm "$file" "$file.log"
    echo "$name" >&2
  done
  captures_by_pid=()
}
