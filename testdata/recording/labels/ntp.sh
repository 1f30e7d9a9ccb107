# shellcheck shell=bash disable=SC2154
# chrony against chrony. Neither may set the clock: -x and -Q say so, and both lack the capability.

readonly CHRONYD=(setpriv --bounding-set -sys_time chrony/usr/sbin/chronyd -u root)

ntp_serve() {
  printf '%s\n' '1 MD5 example' '2 SHA1 example' '3 AES128 example-example-' >ntp.keys
  serve udp "${port[ntp]}" "${CHRONYD[@]}" -d -x "port ${port[ntp]}" allow "local stratum $((1 + RANDOM % 4))" \
    'cmdport 0' 'bindcmdaddress /' "pidfile $work/chronyd.pid" "keyfile $work/ntp.keys"
}

ntp_flow() {
  local variant samples
  pick variant '' '' '' '' '' 'version 3' 'key 1' 'key 2' 'key 3' 'extfield F323'
  pick samples 1 1 1 3 4
  # Without a fixed port, chrony would send each request from a new one.
  client "${CHRONYD[@]}" -Q -t 10 "acquisitionport $((32768 + RANDOM % 28000))" "keyfile $work/ntp.keys" \
    "pidfile $work/chrony-client.pid" \
    "server $peer_address port ${port[ntp]} minpoll -4 maxpoll -4 maxsamples $samples $variant"
}
