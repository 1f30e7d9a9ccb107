# shellcheck shell=bash disable=SC2154
# iperf3 transfers of a few kilobytes. Each has a control connection and one or two data flows.

iperf_serve() {
  serve tcp "${port[iperf]}" iperf3 --server --port "${port[iperf]}"
}

iperf_flow() {
  local block bytes options=()
  pick block 1K 2K 4K 8K 16K
  pick bytes 8K 12K 16K
  if chance 20; then
    options+=(--udp)
    pick block 512 1000 1200
  fi
  if chance 35; then options+=(--reverse); fi
  # The second stream of the first run takes every capture to fifteen flows.
  if (($1 == 0)); then options+=(--parallel 2); fi
  # A sender runs on until it is told that the bytes arrived; the bit rate keeps that excess small.
  client iperf3 --client "$peer_address" --port "${port[iperf]}" --bytes "$bytes" --length "$block" \
    --bitrate 1M "${options[@]}"
  # The server closes its socket and listens again between tests.
  sleep 0.2
}
