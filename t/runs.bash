# Streams of whole runs, written by hand.

# run_of PROGRAM BLOCK...: a stream that has been through disasm. A block is its address and then
# the hex of each instruction, with its accesses after a colon. The awk program calls
# run(block, address...) and mark(text), and may call random(n).
run_of() {
    local program=$1

    shift
    printf '%s\n' "$@" | awk -v counted="${COUNTED:-}" -v arch="${TARGET:-x86_64}" -v OFS='\t' '
        function digits(n, first) { return sprintf("%c", first + n % 32) }
        function number(n, text) {
            for (text = digits(n, 48); (n = int(n / 32)) > 0;) text = digits(n, 95) text
            return text
        }
        function difference(d) { return number(d < 0 ? -2 * d - 1 : 2 * d) }
        function mark(text) { printf "%s%s", text, ++events % 1000 ? "" : "\n" }
        function step(key, to, text) { text = difference(to - last[key]); last[key] = to; return text }
        function run(block, a, b) {
            mark(step("", block) (a == "" ? "" : step(block "a", a)) (b == "" ? "" : step(block "b", b)))
        }
        function random(n) { seed = seed * 16807 % 2147483647; return int(seed / 2147483647 * n) }
        BEGIN {
            seed = 12345
            print "recording\tarch\tas_cpu\tcounted\nby hand\t" arch "\t\t" counted "\n"
            print "block\taddress\tbytes\tarch\tfile\tfile_address\taccesses"
        }
        {
            for (i = 2; i <= NF; i++) {
                split($i, part, ":")
                gsub(",", " ", part[2])
                print NR - 1, $1 + offset[NR], part[1], arch, "", "", part[2]
                offset[NR] += length(part[1]) / 2
            }
        }
        END { print "\nevents"; '"$program"'; print (events % 1000 ? "\n" : "") "\nended\nexit=0" }' | disasm
}

# per COUNT COLUMN [OPTION...]: a column of the total on $ON_CPU or an Ice Lake, divided by the count.
per() {
    simulate -m "${ON_CPU:-icelake-server}" -v total "${@:3}" | columns "$2" | awk -v count="$1" '{ print $1 / count }'
}

# between LEAST VALUE GREATEST
between() {
    awk -v least="$1" -v value="$2" -v greatest="$3" 'BEGIN { exit !(value != "" && least <= value && value <= greatest) }' ||
        { echo "expected $1 to $3, but got '$2'" >&2 && false; }
}
