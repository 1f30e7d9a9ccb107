# shellcheck shell=bash
# Seeded choices. Results go to a named variable, because bash reseeds RANDOM in every $(...).

# seed NAME makes the choices that follow depend only on SEED and the name.
seed() {
  RANDOM=$(cksum <<<"$SEED $1" | cut -d ' ' -f 1)
}

# pick VARIABLE CHOICE...
pick() {
  local _index=$((2 + RANDOM % ($# - 1)))
  printf -v "$1" %s "${!_index}"
}

# between VARIABLE LOW HIGH, both included.
between() {
  printf -v "$1" %d $(($2 + RANDOM % ($3 - $2 + 1)))
}

# chance PERCENT succeeds that often.
chance() {
  ((RANDOM % 100 < $1))
}

# word VARIABLE SHORTEST LONGEST makes up lower-case letters.
word() {
  local _letters=abcdefghijklmnopqrstuvwxyz _word='' _length
  between _length "$2" "$3"
  while ((${#_word} < _length)); do _word+=${_letters:RANDOM%26:1}; done
  printf -v "$1" %s "$_word"
}

# host_name VARIABLE makes up a name under example.com or .test.
host_name() {
  local _service _site _zone
  pick _service www api cdn mail static login video-edge eu-west.storage telemetry.ingest.prod
  word _site 2 14
  pick _zone example.com test
  printf -v "$1" %s "$_service.$_site.$_zone"
}
