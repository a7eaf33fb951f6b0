# Helpers for the tests of schedcheck.

# points CPU MODE [INSTRUCTIONS MEASUREMENT]...: a stream of points with synthetic values.
# A measurement is a value, or in uops mode a list of key=value.
points() {
    local cpu=$1 mode=$2
    shift 2
    printf 'mode\tcpu\tinstructions\tvalue\tmeasurements\n'
    while (($#)); do
        if [[ $mode == uops ]]; then
            printf '%s\t%s\t%s\t\t%s\n' "$mode" "$cpu" "$1" "$2"
        else
            printf '%s\t%s\t%s\t%s\t%s\n' "$mode" "$cpu" "$1" "$2" "$mode=$2"
        fi
        shift 2
    done
}

# append NAME VALUE: the table on stdin with one more column.
append() {
    awk -v name="$1" -v value="$2" '{ print $0 "\t" (NR == 1 ? name : value) }'
}

# where NAME VALUE: the header, and the rows that have that value.
where() {
    awk -F'\t' -v name="$1" -v value="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i }
        NR == 1 || $at == value'
}

# measure SEED NOISE: replaces each judged point's values by what schedcheck expected of it, plus
# seeded noise of at most NOISE, and drops the other points. The results are synthetic.
measure() {
    awk -F'\t' -v OFS='\t' -v state="$1" -v noise="$2" '
        function noisy(value) {
            state = state * 16807 % 2147483647
            value += noise * (2 * state / 2147483647 - 1)
            return sprintf("%.4f", value < 0 ? -value : value)
        }
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print; next }
        $at["expected"] != "" {
            count = split($at["expected_measurements"], pairs, " ")
            list = ""
            for (i = 1; i <= count; i++) {
                split(pairs[i], pair, "=")
                value = noisy(pair[2])
                list = list (i > 1 ? " " : "") pair[1] "=" value
                if (count == 1 || pair[1] == "NumMicroOps") $at["value"] = value
            }
            $at["measurements"] = list
            print
        }'
}

# counters CPU: a blank measurement with the counters that llvm-exegesis reads on that CPU.
counters() {
    case $1 in
    haswell) printf '%s=0 ' HWPort{0..7} ;;
    skylake) printf '%s=0 ' SKLPort{0..7} ;;
    icelake-server) printf '%s=0 ' ICXPort{0,1,23,49,5,6,78} ;;
    znver1) printf '%s=0 ' ZnFPU{0..3} ;;
    btver2) printf '%s=0 ' JFPU{0,1} ;;
    esac
    echo NumMicroOps=0
}
