# From corrections.tsv and the records that llvm-tblgen prints, writes a row for each opcode that
# needs an extension, and a row "cpu:NAME" for each CPU. uopkit-model(5) has the format.

FILENAME != "-" {
    split($0, field, "\t")
    if (field[1] != arch) next
    if (field[2] == "needs") corrected[field[3]] = field[4]
    else if (field[2] == "has") added[field[3]] = " " field[4]
    else if (field[2] == "alias") aliases[field[4]] = aliases[field[4]] " " field[3]
    else pattern[field[2]] = field[3]
    next
}

/^def / {
    record = $2
    kind = / SubtargetFeature/ ? "feature" : / Processor / ? "cpu" : / Predicate( |$)/ ? "predicate" : \
        / Instruction / ? "opcode" : ""
    if (kind) kinds[record] = kind
    next
}
$2 == "Name" { last_name = $4 }
$2 == "Alias" {
    gsub(/[";]/, "", last_name)
    gsub(/[";]/, "", $4)
    aliases[$4] = aliases[$4] " " last_name
}
/^class / { kind = "" }

kind && $3 == "=" && $2 ~ /^(Name|FieldName|Value|Implies|Features|Predicates|CondString|AssemblerCondDag|OpEnc|OpMap|isPseudo)$/ {
    value = $0
    sub(/^[^=]*= /, "", value)
    gsub(/[]["]|;$/, "", value)
    of[record, $2] = value
}

# Adds a feature, and all that it implies, to the set `has`.
function add_feature(feature,    implied, i) {
    if (feature in has) return
    has[feature]
    for (i = split(of[feature, "Implies"], implied, ", "); i > 0; i--) add_feature(implied[i])
}

# Adds one condition, which any of the extensions in "a|b" meets, to the string `needs`.
function add_need(choices,    name, i) {
    for (i = split(choices, name, "|"); i > 0; i--)
        if (name[i] ~ pattern["optional"]) return
    if (choices == "" || index(needs " ", " " choices " ")) return
    needs = needs " " choices
    for (i in name) needed[name[i]]
}

# AArch64 and RISC-V say what their assemblers check: "(any_of FeatureSVE2, FeatureSME)".
function add_assembler_needs(dag,    word, count, choices, i) {
    if (dag ~ /\(not /) return
    count = split(dag, word, /[(), ]+/)
    for (i = 1; i <= count; i++) {
        if (!(word[i] in kinds) || kinds[word[i]] != "feature" || word[i] == "FeatureAll") continue
        if (dag ~ /^\(all_of/) add_need(of[word[i], "Name"])
        else choices = choices (choices ? "|" : "") of[word[i], "Name"]
    }
    add_need(choices)
}

# x86 has only the code generator's conditions, whose negated terms pick the better of two forms.
function add_codegen_needs(condition,    term, i) {
    if (condition == "!Subtarget->is64Bit()") add_need("32bit-mode")
    if (condition ~ /\|\|/) return
    for (i = split(condition, term, " && "); i > 0; i--)
        if (gsub(/^Subtarget->has|\(\)$/, "", term[i]) == 2) add_need(by_field[toupper(term[i])])
}

function opcode_needs(opcode,    predicate, count, i) {
    needs = ""
    for (i in corrected)
        if (opcode ~ i) {
            add_need(corrected[i])
            return needs
        }
    count = split(of[opcode, "Predicates"], predicate, ", ")
    for (i = 1; i <= count; i++)
        if (arch == "x86_64") add_codegen_needs(of[predicate[i], "CondString"])
        else add_assembler_needs(of[predicate[i], "AssemblerCondDag"])
    if (of[opcode, "OpEnc"] == "EncEVEX") add_need(of[opcode, "OpMap"] == "T_MAP4" ? "egpr" : needs ? "" : "avx512f")
    if (of[opcode, "OpEnc"] == "EncVEX" && !needs) add_need("avx")
    return needs
}

function print_cpu(cpu,    feature, name, list, i) {
    split("", has)
    for (i = split(of[cpu, "Features"], feature, ", "); i > 0; i--) add_feature(feature[i])
    for (i = 1; i <= nfeatures; i++)
        if (features[i] in has && of[features[i], "Name"] in needed) list = list " " of[features[i], "Name"]
    for (i = split(of[cpu, "Name"] aliases[of[cpu, "Name"]], name, " "); i > 0; i--)
        print "cpu:" name[i] "\t" substr(list added[of[cpu, "Name"]], 2)
}

kind == "feature" && /^}/ {
    features[++nfeatures] = record
    key = of[record, "Value"] == "true" ? substr(of[record, "FieldName"], 4) : of[record, "Value"]
    by_field[toupper(key)] = of[record, "Name"]
}

END {
    for (record in kinds)
        if (kinds[record] == "opcode" && of[record, "isPseudo"] != 1 && opcode_needs(record))
            print record "\t" substr(needs, 2)
    for (record in kinds)
        if (kinds[record] == "cpu" && of[record, "Name"] !~ pattern["generic"]) print_cpu(record)
}
