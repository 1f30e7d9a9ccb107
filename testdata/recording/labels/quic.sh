# shellcheck shell=bash disable=SC2154
# HTTP/3 between ngtcp2's client and server.

quic_serve() {
  local family options names
  rm -f quic-*.resume*
  for family in 4 6; do
    read -ra names <<<"${server_names[$family]}"
    issue_certificate "${names[0]}" "pki/quic-$family"
    options=()
    if chance 25; then options+=(--validate-addr); fi
    if chance 60; then options+=(--no-pmtud); fi
    serve udp "${port[quic]}" gtlsserver --quiet --htdocs www --max-gso-dgrams 1 "${options[@]}" \
      "${server_address[$family]}" "${port[quic]}" "pki/quic-$family.key" "pki/quic-$family.crt"
  done
}

quic_flow() {
  local size group options=()
  pick size "${FILE_SIZES[@]:0:10}"
  pick group X25519 X25519 SECP256R1 SECP384R1
  if chance 70; then options+=(--no-pmtud); fi
  if chance 40; then
    options+=(--session-file "quic-$peer_family.resume" --tp-file "quic-$peer_family.resume-parameters")
  fi
  if chance 25; then options+=(--max-udp-payload-size 1232); fi
  client gtlsclient --quiet --exit-on-all-streams-close --groups="-GROUP-ALL:+GROUP-$group" "${options[@]}" \
    "$peer_name" "${port[quic]}" "https://$peer_name/$size.html"
}
