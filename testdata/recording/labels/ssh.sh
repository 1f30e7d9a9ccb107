# shellcheck shell=bash disable=SC2154
# OpenSSH and Dropbear clients, against OpenSSH on one IP version and either server on the other.

ssh_prepare() {
  local type
  mkdir -p ssh /run/sshd /run/home/.ssh
  for type in ed25519 ecdsa rsa; do
    ssh-keygen -q -t "$type" -N '' -C '' -f "ssh/host-$type"
    ssh-keygen -q -t "$type" -N '' -C '' -f "ssh/user-$type"
    dropbearconvert openssh dropbear "ssh/host-$type" "ssh/host-$type.dropbear" 2>/dev/null
    dropbearconvert openssh dropbear "ssh/user-$type" "ssh/user-$type.dropbear" 2>/dev/null
  done
  cat ssh/user-*.pub >/run/home/.ssh/authorized_keys
}

ssh_serve() {
  local dropbear_family family address debian_banner
  [[ -d ssh ]] || ssh_prepare
  pick dropbear_family 4 6 none
  for family in 4 6; do
    address="[${server_address[$family]}]:${port[ssh]}"
    pick debian_banner yes no
    if [[ $family == "$dropbear_family" ]]; then
      serve tcp "${port[ssh]}" dropbear -FEsm -p "$address" -P "$work/ssh/dropbear.pid" \
        -r ssh/host-ed25519.dropbear -r ssh/host-ecdsa.dropbear -r ssh/host-rsa.dropbear
    else
      serve tcp "${port[ssh]}" /usr/sbin/sshd -De -f /dev/null -o "ListenAddress=$address" -o PidFile=none \
        -o "DebianBanner=$debian_banner" -o PasswordAuthentication=no \
        -h "$work/ssh/host-ed25519" -h "$work/ssh/host-ecdsa" -h "$work/ssh/host-rsa"
    fi
  done
}

ssh_flow() {
  local user key command choice options=()
  pick user "${USERS[@]}"
  pick key ed25519 ecdsa rsa
  pick command true 'echo ready' 'seq 200' 'head -c 3000 /dev/urandom'
  if chance 25; then
    client dbclient -y -y -i "ssh/user-$key.dropbear" -p "${port[ssh]}" "$user@$peer_name" "$command" </dev/null
    return
  fi
  if chance 50; then
    pick choice curve25519-sha256 ecdh-sha2-nistp256 ecdh-sha2-nistp521 diffie-hellman-group14-sha256
    options+=(-o "KexAlgorithms=$choice")
  fi
  if chance 50; then
    pick choice aes128-ctr aes256-ctr chacha20-poly1305@openssh.com aes256-gcm@openssh.com,aes256-ctr
    options+=(-c "$choice")
  fi
  if chance 40; then
    pick choice ssh-ed25519 ecdsa-sha2-nistp256 rsa-sha2-256
    options+=(-o "HostKeyAlgorithms=$choice")
  fi
  if chance 25; then options+=(-m hmac-sha2-256); fi
  client ssh -n -F none -o BatchMode=yes -o IdentitiesOnly=yes -o StrictHostKeyChecking=no \
    -o UserKnownHostsFile=/dev/null -i "ssh/user-$key" "${options[@]}" -p "${port[ssh]}" "$user@$peer_name" "$command"
}
