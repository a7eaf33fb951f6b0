# For the tests of measure, which check what runs and never how fast.

# regions [FLAG...]: disasm's rows for lines of "NAME CODE" on stdin.
regions() {
    local name code

    while read -r name code; do
        printf '/* */\n%s LLVM-MCA-BEGIN %s\n%s\n%s LLVM-MCA-END\n' "${COMMENT:-#}" "$name" "$code" "${COMMENT:-#}"
    done | disasm "$@"
}

# outcomes [NAME VALUE ERROR]: for each region or point, "ran" or its error. Code that has run may
# still find the machine too busy.
outcomes() {
    awk -F'\t' -v name="${1:-region}" -v value="${2:-measured}" -v error="${3:-measure_error}" '
        NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        "index" in at && $at["index"] != 0 { next }
        { ran = ($at[value] != "" && $at[error] == "") || ($at[value] == "" && $at[error] ~ /too busy/) }
        { print $at[name] ": " (ran ? "ran" : $at[error]) }'
}

# all_ran COUNT: fails unless stdin has that many outcomes, and each is "ran".
all_ran() {
    local all

    all=$(cat)
    empty "$(grep -v ': ran$' <<<"$all")" && same "$(grep -c ': ran$' <<<"$all")" "$1"
}
