# For the llvm-mca wrapper: reads the tables named in $VIEWS, the last of which is the user's text,
# and offers them region by region. $SETTINGS holds the flags, as NAME=VALUE. A layout's file adds
# the END rule that prints.

BEGIN {
	FS = "\t"
	split(ENVIRON["VIEWS"], view_names, ",")
	for (i = split(ENVIRON["SETTINGS"], words, " "); i > 0; i--) {
		split(words[i], pair, "=")
		flag[pair[1]] = pair[2]
	}
	at_header = 1
}

view_names[view_count + 1] == "source" && at_header {
	read_source_line()
	next
}

/^$/ {
	at_header = 1
	next
}

at_header {
	view = view_names[++view_count]
	for (i = 1; i <= NF; i++)
		column[view, $i] = i
	at_header = 0
	next
}

{
	if (view == "resources" && !($1 in is_region)) {
		is_region[$1] = 1
		regions[++region_count] = $1
		cpu = $2
	}
	line[view, $1, ++row_count[view, $1]] = $0
}

# Keeps the names that markers give, and the comments in C's style, which a full table repeats.
function read_source_line(    name) {
	sub(/\r$/, "")
	source_lines++
	if (match($0, /\/\*.*\*\/|\/\//))
		comment[source_lines] = substr($0, RSTART)
	if (match($0, /[#\/*;][ \t]*(LLVM-MCA|OSACA)-(BEGIN|END)[ \t]*/)) {
		name = substr($0, RSTART + RLENGTH)
		sub(/[ \t]*(\*\/.*)?$/, "", name)
		is_marked = is_marker_name[name] = 1
	}
}

function rows(table) {
	return (table, region) in row_count ? row_count[table, region] : 0
}

# Makes row n of the current region the one that get() reads; false if there is none.
function read_row(table, n) {
	if (n > rows(table))
		return 0
	current_table = table
	split(line[table, region, n], cell, "\t")
	if ((table, "index") in column && get("index") in position)
		cell[column[table, "index"]] = position[get("index")]
	return 1
}

function get(name) {
	return cell[column[current_table, name]]
}

function set(name, value) {
	cell[column[current_table, name]] = value
}

function is_on(name) {
	return name in flag && flag[name] != "0" && flag[name] != ""
}

function is_in_order() {
	return read_row("rob", 1) && get("rob_size") <= 1
}

# For the two views that -all-views and -all-stats leave alone on an in-order core.
function shows(table, name) {
	return has_view(table) && is_on((is_in_order() ? "named-" : "") name)
}

function has_view(table) {
	return (table, "region") in column
}

# The name that the user's marker gave.
function region_title(    title) {
	title = region
	gsub(/\\\\/, "\n", title)
	gsub(/\\t/, "\t", title)
	gsub(/\n/, "\\", title)
	if (!(title in is_marker_name))
		sub(/#[0-9]+$/, "", title)
	return title ~ /^(all|unnamed)$/ && !(title in is_marker_name) ? "" : title
}

function with_hex_numbers(text,    done, number) {
	while (match(text, /[ $#[][-]?[0-9]+/)) {
		number = substr(text, RSTART + 1, RLENGTH - 1) + 0
		done = done substr(text, 1, RSTART)
		if (substr(text, RSTART + RLENGTH) ~ /^[x.*]/ || number >= 2 ^ 31 || number <= -2 ^ 31)
			done = done substr(text, RSTART + 1, RLENGTH - 1)
		else
			done = done sprintf(number < 0 ? "-0x%x" : "0x%x", number < 0 ? -number : number)
		text = substr(text, RSTART + RLENGTH)
	}
	return done text
}

# LLVM puts a tab after the mnemonic, and two after a prefix.
function spelt(text,    prefix) {
	if (is_on("print-imm-hex"))
		text = with_hex_numbers(text)
	if (match(text, /^(lock|rep|repne) /)) {
		prefix = substr(text, 1, RLENGTH - 1) "\t\t"
		text = substr(text, RLENGTH + 1)
	}
	sub(/ /, "\t", text)
	return prefix text
}

# Sets region, and text_of[] and comment_of[] from 0 up to instruction_count. Indices close up over
# skipped instructions.
function start_region(name,    n, fields) {
	region = name
	split("", position)
	for (n = 0; read_row("info", n + 1); n++) {
		text_of[n] = spelt(get("text"))
		split(line["instructions", region, get("index") + 1], fields, "\t")
		comment_of[n] = comment[fields[column["instructions", "line"]]]
		position[get("index")] = n
	}
	instruction_count = n
}

# Sets unit_count, and for each unit from 0 its resource's name and its label, such as [3.1].
function list_units(    n, unit, number) {
	unit_count = number = 0
	for (n = 1; read_row("resources", n); n++) {
		if (get("members") != "" || get("units") < 1)
			continue
		first_unit[get("resource")] = unit_count
		for (unit = 0; unit < get("units") + 0; unit++) {
			unit_name[unit_count] = get("resource")
			unit_part[unit_count] = get("units") > 1 ? unit : -1
			unit_label[unit_count++] = "[" number (get("units") > 1 ? "." unit : "") "]"
		}
		number++
	}
}

# Fills pressure[instruction, unit]. The instruction after the last stands for the iteration.
function read_pressure(    n, table, instruction) {
	table = has_view("pressure") ? "pressure" : "static-pressure"
	split("", pressure)
	for (n = 1; read_row(table, n); n++) {
		instruction = get("index") == "" ? instruction_count : get("index")
		if (get("resource") != "")
			pressure[instruction, first_unit[get("resource")] + get("unit")] = get("cycles") + 0
	}
}

function shows_pressure() {
	return has_view("pressure") || has_view("static-pressure")
}

# Fills cause_cycles[] by cause, and tells whether there was any back-end pressure.
function read_causes(    n) {
	split("", cause_cycles)
	for (n = 1; read_row("bottleneck", n); n++)
		cause_cycles[get("cause")] = get("cycles") + 0
	return cause_cycles["pressure"] > 0
}
