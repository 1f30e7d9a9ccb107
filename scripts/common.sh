# shellcheck shell=bash
# Sourced by the launchers and the scripts beside this file.

say() {
  printf 'flowtell: %s\n' "$*" >&2
}

# Sets jdk and jdk_version if folder $1 holds a Java 25 or newer that has the program $2. Asking the JVM itself would
# cost more than all the rest of the launcher.
try_jdk() {
  local key value
  [[ -x $1/bin/$2 && -r $1/release ]] || return 1
  while IFS='=' read -r key value || [[ $key ]]; do
    value=${value//\"/}
    if [[ $key == JAVA_VERSION && ${value%%[!0-9]*} -ge 25 ]]; then
      jdk=$1
      # shellcheck disable=SC2034 # read by the launcher
      jdk_version=$value
      return 0
    fi
  done <"$1/release"
  return 1
}

# Sets jdk and jdk_version, or exits. With the argument "java", a JRE will do.
# shellcheck disable=SC2120 # most callers want a JDK
find_jdk() {
  local dir java path tool=${1-javac} kind=JDK package=jdk
  [[ ${JAVA_HOME-} ]] && try_jdk "$JAVA_HOME" "$tool" && return
  IFS=: read -ra path <<<"$PATH"
  for dir in "${path[@]}"; do
    [[ $dir == /* ]] && dir=${dir%/} && try_jdk "${dir%/bin}" "$tool" && return
  done
  for dir in /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    {,"${HOME-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${SDKMAN_DIR:-${HOME-}/.sdkman}"/candidates/java/* "${HOME-}"/.jdks/*{,/Contents/Home}; do
    try_jdk "$dir" "$tool" && return
  done
  # Last, because following a link takes a process.
  for dir in "${path[@]}"; do
    [[ -L $dir/java ]] && java=$(readlink -f "$dir/java") && try_jdk "${java%/bin/java}" "$tool" && return
  done
  [[ $tool == java ]] && kind=JRE package=jre
  say "no $kind 25 or newer found. Install one (apt install openjdk-25-$package-headless,"
  say "brew install openjdk, or Eclipse Temurin 25), or point JAVA_HOME at one."
  exit 1
}

need_maven() {
  command -v mvn >/dev/null || {
    say "the build needs Maven 3.10 or newer. Install it (from maven.apache.org, or brew install maven) and try again."
    exit 1
  }
}

# Runs Maven on the JDK that find_jdk chose.
maven() {
  JAVA_HOME=$jdk mvn -B --no-transfer-progress "$@"
}

# Waits for others who build in the folder that is open as file 9. The kernel drops this lock however its holder ends;
# macOS has no flock.
lock() {
  flock 9 2>/dev/null || perl -e 'flock STDIN, 2' <&9 2>/dev/null || true
}
