# shellcheck shell=bash disable=SC2154
# Binding requests and TURN allocations between coturn's clients and server.

stun_serve() {
  local realm options=()
  host_name realm
  if chance 50; then options+=(--fingerprint); fi
  if chance 40; then options+=(--no-software-attribute); fi
  if chance 50; then options+=(--no-stun-backward-compatibility); fi
  serve tcp "${port[stun]}" turnserver -n --no-cli --no-tls --no-dtls --no-rfc5780 --relay-threads 1 \
    --log-file stdout --pidfile "$work/turn.pid" --db "$work/turn.db" --listening-port "${port[stun]}" \
    --listening-ip "${server_address[4]}" --listening-ip "${server_address[6]}" \
    --lt-cred-mech --realm "$realm" --user caller:example --user conference-room-12:example "${options[@]}"
  # UDP listeners open after the first TCP one.
  sleep 0.5
}

stun_flow() {
  local user length options=()
  if (($1 % 9 != 0)); then
    if chance 60; then
      client turnutils_stunclient -p "${port[stun]}" "$peer_address"
    else
      client turnutils_natdiscovery -m -p "${port[stun]}" "$peer_address"
    fi
    return
  fi
  pick user caller conference-room-12
  between length 40 400
  if chance 25; then options+=(-t); fi
  if ((peer_family == 6)); then options+=(-x); fi
  # Two clients relay to each other. They idle for seconds before they end.
  in_background client turnutils_uclient -y -c -n 2 -l "$length" -u "$user" -w example "${options[@]}" \
    -p "${port[stun]}" "$peer_address"
}
