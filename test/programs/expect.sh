# shellcheck shell=bash
# Runs a program as a user would, and checks its exit status and what it prints.
# FPA_BACKEND names the back end to test, and for cuda FPA_INFO is the path of fpa-info.

if [[ $FPA_BACKEND == cuda && ${FPA_TEST_REQUIRE_CUDA:-0} == 0 ]] && ! "$FPA_INFO" &>/dev/null; then
    echo 'skipped: there is no usable GPU'
    exit 77
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
failures=0

complain() {
    echo "FAILED: $last_command: $1"
    sed 's/^/  stdout: /' "$scratch/stdout"
    sed 's/^/  stderr: /' "$scratch/stderr"
    failures=$((failures + 1))
}

# exits STATUS COMMAND...; the checks below look at what the command printed.
exits() {
    local expected=$1 status=0
    shift
    last_command=$*
    "$@" >"$scratch/stdout" 2>"$scratch/stderr" || status=$?
    ((status == expected)) || complain "the exit status is $status, not $expected"
}

# has STREAM PATTERN, where the stream is stdout or stderr and the pattern an extended regular expression.
has() {
    grep -qE -- "$2" "$scratch/$1" || complain "$1 has no line that matches '$2'"
}

is_empty() {
    [[ ! -s $scratch/$1 ]] || complain "$1 is not empty"
}

# refuses PATTERN COMMAND...
refuses() {
    exits 2 "${@:2}"
    has stderr "$1"
    is_empty stdout
}

# on_full_disk KIB COMMAND...: no file can grow past that size.
on_full_disk() {
    (ulimit -f "$1" && exec "${@:2}")
}

finish() {
    exit $((failures > 0))
}
