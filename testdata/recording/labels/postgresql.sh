# shellcheck shell=bash disable=SC2154
# psql against PostgreSQL, with and without TLS, and with trust, MD5 and SCRAM logins.

readonly AS_POSTGRES=(setpriv --reuid postgres --regid postgres --clear-groups)

postgresql_prepare() {
  local versions=(/usr/lib/postgresql/*/bin/initdb)
  postgresql_bin=${versions[-1]%/*}
  install -d -o postgres -m 700 postgresql
  "${AS_POSTGRES[@]}" "$postgresql_bin/initdb" --no-sync -A trust -E UTF8 postgresql >/dev/null
  "${AS_POSTGRES[@]}" "$postgresql_bin/postgres" --single -D postgresql postgres >/dev/null 2>&1 <<END
CREATE ROLE app LOGIN PASSWORD 'example';
CREATE ROLE inventory_service LOGIN PASSWORD 'example';
CREATE ROLE monitor LOGIN;
SET password_encryption = md5;
CREATE ROLE reporting LOGIN PASSWORD 'example';
CREATE DATABASE shop;
CREATE DATABASE warehouse_production;
END
  printf 'host all %s all %s\n' monitor trust reporting md5 all scram-sha-256 >postgresql/pg_hba.conf
}

postgresql_serve() {
  local tls
  [[ -d postgresql ]] || postgresql_prepare
  issue_certificate db.example.com postgresql/server
  chown postgres postgresql/server.*
  chmod 600 postgresql/server.key
  pick tls on off
  serve tcp "${port[postgresql]}" "${AS_POSTGRES[@]}" "$postgresql_bin/postgres" -D postgresql -h '*' -k '' \
    -p "${port[postgresql]}" -c "ssl=$tls" -c fsync=off
  await "PostgreSQL to accept connections" grep -q '^ready' postgresql/postmaster.pid
}

postgresql_flow() {
  local user database mode application count rows text query queries=()
  pick user app inventory_service monitor reporting
  pick database postgres shop warehouse_production
  pick mode disable prefer
  word application 3 30
  between count 1 2
  while ((count-- > 0)); do
    between rows 1 60
    word text 3 200
    pick query 'SELECT 1' "SELECT upper('$text')" "SELECT n, md5(n::text) FROM generate_series(1, $rows) n" \
      "CREATE TEMP TABLE t$count (note text); INSERT INTO t$count VALUES ('$text')" 'SHOW timezone' '\dt'
    queries+=(-c "$query")
  done
  client env PGPASSWORD=example PGSSLMODE="$mode" PGAPPNAME="$application" "$postgresql_bin/psql" -X \
    -h "$peer_name" -p "${port[postgresql]}" -U "$user" -d "$database" "${queries[@]}"
}
