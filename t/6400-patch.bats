#!/usr/bin/env bats
# Patches by hand.
# shellcheck disable=SC2016 # assembly
load helper
load effects

CHAIN='imul %rax, %rax'
SPREAD='imul $3, %rax, %rbx; imul $5, %rax, %rcx; jne 1b'

# patched CODE ROW...: the cycles on Skylake.
patched() {
    rows "${@:2}" >p.tsv
    cycles skylake "$1" -p p.tsv
}

# refused_file MESSAGE: p.tsv stops simulate before any output.
refused_file() {
    run -2 --separate-stderr simulate -m skylake -p p.tsv /dev/null
    empty "$output"
    # shellcheck disable=SC2154 # set by run
    contains "$stderr" "simulate: p.tsv$1"
}

# refused ROW MESSAGE
refused() {
    rows '# a comment' "$1" >p.tsv
    refused_file ":3: $2"
}

@test "this opcode takes 2 cycles" {
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;2')" 2
    same "$(patched 'imul %eax, %eax' 'opcode;IMUL64rr;latency;2')" 3
    same "$(cycles skylake "$CHAIN" -L -p p.tsv)" 2
}

@test "a second multiplier, on another port or as a unit of its own" {
    same "$(patched "$SPREAD")" 2
    same "$(patched "$SPREAD" 'opcode;IMUL64rri*;resources;SKLPort15')" 1
    same "$(patched "$SPREAD" 'resource;SKLPort1;units;2')" 1
    same "$(patched "$SPREAD" 'resource;Mul;add;1' 'opcode;IMUL*;resources;Mul=3')" 6
    same "$(patched "$SPREAD" 'resource;Mul;add;SKLPort1 SKLPort5' 'opcode;IMUL*;resources;Mul=3')" 3
}

@test "every field of a class can be set" {
    same "$(patched "$CHAIN" 'class;WriteIMul64Reg;latency;6.5')" 6.5
    same "$(patched "$CHAIN" 'class;WriteIMul64Reg;latencies;5 1')" 5
    same "$(patched "$CHAIN" 'class;WriteIMul64Reg;advances;0=1 1=1')" 2
    same "$(patched "$SPREAD" 'opcode;IMUL64rri8;resources;none')" 1
    same "$(patched "$SPREAD" 'opcode;IMUL64rri8;uops;4' 'processor;;dispatch_width;1')" 9
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;class;WriteALU')" 1
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;idiom;breaks')" 1
}

@test "a row supplies an entry that the model lacks" {
    rows 'opcode;VPERMBZrr;latency;7' >p.tsv
    same "$(cycles skylake 'vpermb %zmm0, %zmm0, %zmm0' -L -p p.tsv)" 7
}

@test "conditions and CPUs narrow a row" {
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;9;op1=op2')" 9
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;9;op2=RBX|RCX')" 3
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;9;;haswell skylake' 'opcode;IMUL64rr;latency;5;;znver4')" 9
    rows 'opcode;IMUL64rr;latency;9;;haswell' >p.tsv
    run -0 cycles skylake "$CHAIN" -p p.tsv
    contains "$output" 'no row is for skylake'
}

@test "later rows win, an opcode's over its class's, and a later patch over all" {
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;9' 'opcode;IMUL*;latency;5')" 5
    same "$(patched "$CHAIN" 'opcode;IMUL64rr;latency;9' 'class;WriteIMul64Reg;latency;5')" 9
    rows 'class;WriteIMul64Reg;latency;4' >later.tsv
    same "$(cycles skylake "$CHAIN" -p p.tsv -p later.tsv)" 4
    same "$(patched 'xor %edx, %edx; div %rbx' 'class;WriteDiv64;latency;50')" 50
}

@test "a patch includes another, relative to itself" {
    mkdir folder
    rows 'opcode;IMUL64rr;latency;7' >folder/inner.tsv
    rows 'include;inner.tsv' >folder/outer.tsv
    same "$(patched "$CHAIN" 'include;folder/outer.tsv')" 7
    refused 'include;nowhere.tsv' 'cannot read nowhere.tsv'
    refused 'include;p.tsv' 'more than 64 files are included'
}

@test "a misspelt name or field is an error with its line and the nearest names" {
    refused 'opcod;IMUL64rr;latency;2' 'unknown kind "opcod" (did you mean opcode?)'
    refused 'opcode;IMUL64r_;latency;2' 'unknown opcode "IMUL64r_" (did you mean IMUL64r'
    refused 'opcode;IMULL*;latency;2' 'unknown opcode "IMULL*"'
    refused 'opcode;IMUL64rr;latncy;2' 'unknown opcode field "latncy" (did you mean latency?)'
    refused 'class;WriteALUU;latency;2' 'unknown class "WriteALUU" (did you mean WriteALU'
    refused 'class;WriteALU;eliminated;yes' 'unknown class field "eliminated"'
    refused 'resource;SKLPrt1;units;2' 'unknown resource "SKLPrt1" (did you mean SKLPort1?)'
    refused 'resource;SKLPort1;unit;2' 'unknown resource field "unit"'
    refused 'processor;;dispatch_wdth;2' 'unknown processor field "dispatch_wdth"'
    refused 'opcode;IMUL64rr;resources;SKLPort9' 'unknown resource "SKLPort9"'
    refused 'opcode;IMUL64rr;latency;2;;skylak' 'no model for the CPU "skylak"'
    refused 'opcode;IMUL64rr;latency;2;op1=RAXX' 'unknown register'
}

@test "so is a value that does not fit its field" {
    refused 'opcode;IMUL64rr;latency;2,5' 'expected a number from 0 to 32767, not "2,5"'
    refused 'opcode;IMUL64rr;latency;nan' 'expected a number'
    refused 'opcode;IMUL64rr;uops;-1' '"-1" is not a whole number from 0 to 8190'
    refused 'opcode;IMUL64rr;resources' 'the value is missing'
    refused 'opcode;;latency;2' 'the name is missing'
    refused 'opcode;IMUL64rr;resources;SKLPort1 SKLPort1' 'SKLPort1 is listed twice'
    refused 'opcode;IMUL64rr;resources;*Divider' '*Divider matches both SKLDivider and SKLFPDivider'
    refused 'opcode;IMUL64rr;advances;0' '"" is not a whole number'
    refused "opcode;IMUL64rr;latencies;$(printf '1 %.0s' {0..1024})" 'the list is longer than the limit of 1024'
    refused 'opcode;IMUL64rr;eliminated;maybe' '"maybe" is not one of: no yes'
    refused 'opcode;IMUL64rr;decoder;first second' '"second" is not one of: first last'
    refused 'resource;SKLPort01;units;3' 'SKLPort01 is a group'
    refused 'resource;SKLPort1;add;1' 'cannot add SKLPort1'
    refused 'resource;SKLPort1;units;2;lock' 'only a class or an opcode takes a condition'
    refused 'class;WriteALU;latency;2;lock' 'the only condition on a class is class=NUMBER'
    refused 'processor;;prefix_bytes;0x40..0x100' '"0x100" is not a whole number'
    refused 'processor;dispatch_width;2' 'a processor row has an empty name'
}

@test "and a formula that cannot be read" {
    refused 'opcode;MOV64rm;address;op1+' 'expected a number, an operand or a register'
    refused 'opcode;MOV64rm;address;op1/2' 'expected + or - at "/2"'
    refused 'opcode;MOV64rm;address;op1+RXA' 'unknown register'
    refused 'opcode;MOV64rm;address;1+1+1+1+1+1+1' 'a sum has at most 6 terms'
    refused 'opcode;MOV64rm;address;1,2,3,4' 'a row has at most 3 formulas'
    refused 'opcode;MOV64rm;computes;1=op0' 'an assignment starts with an operand'
}

@test "a patch as an editor or a spreadsheet saves it gives the same result" {
    for text in \
        '\xef\xbb\xbfkind\tname\tfield\tvalue\r\nopcode\tIMUL64rr\tlatency\t2\r\n' \
        '# What if?\n\nkind\tname\tfield\tvalue\n  # a\tb\tc\td\te\n\nopcode\tIMUL64rr\tlatency\t2' \
        'Value\tKind\tName\tField\tNote\n2\tOpcode\tIMUL64rr \t Latency\tfaster\n' \
        '"kind"\t"name"\t"field"\t"value"\t\n"# a, b"\t\t\t\n\t\t\t\n"opcode"\t"IMUL64rr"\t"latency"\t2\t\t\n' \
        'kind\tname\tfield\tvalue\nopcode\tIMUL64rr\tlatency\t9\nname\tkind\tvalue\tfield\nIMUL64rr\topcode\t2\tlatency\n' \
        'kind\tname\tfield\tvalue\twhen\tcpu\tauthor\nopcode\tIMUL64rr\tlatency\t2\n'; do
        printf '%b' "$text" >p.tsv
        same "$(cycles skylake "$CHAIN" -p p.tsv)" 2
    done
}

@test "any other form is refused with its cause" {
    saved() {
        printf '%b' "$1" >p.tsv
        refused_file "$2"
    }
    saved 'kind,name,field,value\n' ':1: the fields are not separated by tabs'
    saved 'kind\tname\tfield\tvalue\nopcode  IMUL64rr  latency  2\n' ':2: the fields are not separated by tabs'
    saved 'kind\tname\tfield\tvalue\nopcode\t\tIMUL64rr\tlatency\t2\n' ':2: the row has 5 fields, but the header has 4'
    saved 'opcode\tIMUL64rr\tlatency\t2\n' ':1: a patch starts with the header'
    saved 'kind\tname\tfield\tvalue\twhn\n' ':1: unknown column "whn" (did you mean when?)'
    saved 'kind\tname\tfield\n' ':1: the header has no column "value"'
    saved 'kind\tname\tfield\tvalue\tname\n' ':1: the header has "name" twice'
    saved 'kind\tname\tfield\tvalue\ropcode\n' ':1: lines end in CR alone'
    saved '\xff\xfek\0i\0' ':1: not a patch: this is UTF-16'
    saved "kind$(printf '\\t%d' {1..64})" ':1: more fields than the limit of 64'
    saved '# nothing\n' ': no header line'
    rm p.tsv
    refused_file ': No such file'
}

@test "every name of an Intel core from Sandy Bridge on, and of a Zen, has a front end" {
    cpus=$(simulate -l | awk '$2 == "x86_64" && $3 !~ /atom|silvermont|btver|bdver/ { print $1 }')
    same "$(view bounds "${cpus//$'\n'/,}" nop | columns cpu limit | awk '$2 == "decode" { print $1 }')" "$cpus"
}

# bats test_tags=no-tools
@test "the manual describes every field" {
    grep -o 'X([A-Z_]*, "[a-z_]*"' "$ROOT/lib/model/params.h" | cut -d '"' -f 2 | while read -r field; do
        grep -q "^\.It Cm .*\b$field\b" "$ROOT"/man/uopkit-[ape]* || same "$field" 'in the page'
    done
}

# bats test_tags=no-tools
@test "accuracy is scored by mean error and Kendall's tau-b" {
    same "$(printf '%s\n' '1 1' '2 3' '2 3' '3 1.5' '4 3' '4 5' | awk -f "$ROOT/t/accuracy/score.awk")" '6 33.33 0.560'
}
