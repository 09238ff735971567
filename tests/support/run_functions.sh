# run_test_functions TITLE [TEST...]: runs these functions, or all whose names start with test_, each in a folder of its
# own under $scratch. A command that fails ends its test.
run_test_functions() {
    local tests=("${@:2}") failed=0
    [ $# -gt 1 ] || mapfile -t tests < <(compgen -A function test_)
    for test in "${tests[@]}"; do
        echo "$test"
        mkdir "$scratch/$test"
        # Not in a condition, where -e would have no effect.
        (set -ex; cd "$scratch/$test"; "$test") >"$scratch/$test.log" 2>&1
        if [ $? != 0 ]; then
            tail -n "${LOG_LINES:-40}" "$scratch/$test.log"
            failed=$((failed + 1))
        fi
    done
    echo "$1: $((${#tests[@]} - failed)) passed, $failed failed"
    [ $failed = 0 ]
}
