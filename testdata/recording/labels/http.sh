# shellcheck shell=bash disable=SC2154
# curl, wget and Python against nginx.

http_serve() {
  local policy tokens gzip
  word policy 4 300
  pick tokens on off
  pick gzip on off
  serve_nginx "${port[http]}" <<END
server {
  listen ${port[http]};
  listen [::]:${port[http]};
  server_tokens $tokens;
  gzip $gzip;
  location /api/ { default_type application/json; return 200 '{"id":"\$request_id","path":"\$uri"}'; }
  location /ping { return 204; }
  location /old/ { return 301 /260.html; }
  location ~ html$ { add_header Content-Security-Policy "default-src $policy"; }
}
END
}

http_flow() {
  local base=http://$peer_name:${port[http]} size type slug path query kind longest cookie method body
  local headers=()
  pick size "${FILE_SIZES[@]}"
  pick type html bin
  word slug 1 60
  path=/$size.$type
  if chance 40; then
    word query 3 240
    path+="?q=$query"
  fi
  if chance 50; then
    pick longest 40 200 700 1600
    word cookie 16 "$longest"
    headers=(-H "Cookie: id=$cookie" -H 'Accept-Language: en-GB,en;q=0.9' --compressed)
  fi
  pick kind get get get several head upload upload other wget wget python
  case $kind in
    get) client curl -fsS "${headers[@]}" "$base$path" ;;
    several) client curl -fsSL "${headers[@]}" "$base/old/$slug" "$base/api/$slug" "$base$path" ;;
    head) client curl -fsSI "${headers[@]}" "$base$path" ;;
    upload)
      pick method POST POST PUT PATCH
      client curl -fsS "${headers[@]}" -X "$method" --data-binary "@www/$size.$type" "$base/api/$slug"
      ;;
    other)
      pick method GET DELETE OPTIONS
      pick path /ping "/$slug"
      client curl -sS --http1.0 -X "$method" "$base$path"
      ;;
    wget) client wget -q -O /dev/null "$base$path" ;;
    python)
      body=
      if chance 50; then
        word body 10 600
        path=/api/$slug
      fi
      client python3 -c 'import sys, urllib.request as r; r.urlopen(sys.argv[1], sys.argv[2].encode() or None).read()' \
        "$base$path" "$body"
      ;;
  esac
}
