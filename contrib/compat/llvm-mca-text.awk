# For the llvm-mca wrapper: llvm-mca's text layout, less the timeline and the critical sequence.

END {
	for (r = 1; r <= region_count; r++) {
		start_region(regions[r])
		if (is_marked || region != "all")
			printf "\n[%d] Code Region%s\n\n", r - 1, (region_title() == "" ? "" : " - " region_title())
		print_views()
	}
}

function print_views() {
	if (read_row("summary", 1))
		total_cycles = get("total_cycles")
	if (has_view("summary") && is_on("summary-view"))
		print_summary()
	if (shows("bottleneck", "bottleneck-analysis"))
		print_bottleneck()
	if (is_on("instruction-info"))
		print_info()
	if (has_view("stalls"))
		print_dispatch()
	if (has_view("scheduler"))
		print_scheduler()
	if (shows("retire", "retire-stats"))
		print_retire()
	if (has_view("registers"))
		print_registers()
	if (shows_pressure())
		print_pressure()
	if (has_view("timeline")) {
		print_timeline()
		print_waits()
	}
}

# Halves round up, which printf alone would not do.
function rounded(value, places) {
	return sprintf("%." places "f", int(value * 10 ^ places + 0.5) / 10 ^ places)
}

function percent(part, whole, places) {
	if (whole == 0)
		return part > 0 ? "inf%" : "-nan%"
	return rounded(part / whole * 100, places) "%"
}

# The text and blanks up to a column; one blank at least.
function padded(text, width) {
	return text sprintf("%" (width > length(text) ? width - length(text) : 1) "s", "")
}

function print_summary() {
	read_row("summary", 1)
	print "Iterations:        " get("iterations")
	print "Instructions:      " get("instructions")
	print "Total Cycles:      " total_cycles
	print "Total uOps:        " get("total_uops")
	print "\nDispatch Width:    " get("dispatch_width")
	print "uOps Per Cycle:    " rounded(get("total_uops") / total_cycles, 2)
	print "IPC:               " rounded(get("instructions") / total_cycles, 2)
	print "Block RThroughput: " rounded(get("block_rthroughput"), 1)
}

function share(cycles) {
	return "[ " rounded(cycles * 100 / total_cycles, 2) "% ]"
}

function print_bottleneck(    n) {
	if (!read_causes()) {
		print "\n\nNo resource or data dependency bottlenecks discovered."
		return
	}
	print "\n\nCycles with backend pressure increase " share(cause_cycles["pressure"])
	print "Throughput Bottlenecks: "
	print "  Resource Pressure       " share(cause_cycles["resources"])
	for (n = 1; read_row("bottleneck", n); n++)
		if (get("cause") == "resource" && get("cycles") > 0)
			print "  - " get("resource") "  " share(get("cycles"))
	print "  Data Dependencies:      " share(cause_cycles["data"])
	print "  - Register Dependencies " share(cause_cycles["register"])
	print "  - Memory Dependencies   " share(cause_cycles["memory"])
	print_sequence()
}

function print_resource_groups(    n, text, members) {
	print "\n\nResources:"
	for (n = 1; read_row("resources", n); n++) {
		text = padded("[" n - 1 "]", 6) "- " get("resource") ":" get("units")
		members = get("members")
		gsub(/ /, ", ", members)
		print (members == "" ? text : padded(text, 20) members)
	}
}

# A column of the instruction info: numbers and marks stand one place in from its left edge.
function add_field(key, title, width, indent) {
	field_key[++field_count] = key
	field_title[field_count] = title
	field_indent[field_count] = indent
	field_start[field_count + 1] = field_start[field_count] + width
}

function choose_fields() {
	field_count = field_start[1] = 0
	add_field("uops", "#uOps", 7, 1)
	add_field("latency", "Latency", 7, 1)
	add_field("rthroughput", "RThroughput", 7, 0)
	add_field("may_load", "MayLoad", 7, 1)
	add_field("may_store", "MayStore", 7, 1)
	add_field("side_effects", "HasSideEffects (U)", 7, 1)
	if (flag["instruction-tables"] == "full") {
		add_field("bypass_latency", "Bypass Latency", 7, 1)
		add_field("resources", "Resources (<Name> | <Name>[<ReleaseAtCycle>] | " \
			"<Name>[<AcquireAtCycle>,<ReleaseAtCycle])", 43, 0)
		add_field("opcode", "LLVM Opcode Name", 27, 0)
	}
	if (is_on("show-barriers")) {
		add_field("load_barrier", "LoadBarrier", 7, 1)
		add_field("store_barrier", "StoreBarrier", 7, 1)
	}
	if (is_on("show-encoding"))
		add_field("size", "Encoding Size", 7, 1)
}

function field_text(key,    value) {
	value = get(key)
	if (key == "rthroughput")
		return value == "" ? " -" : rounded(value, 2)
	if (key == "side_effects")
		return value + 0 ? "U" : " "
	if (key ~ /^may_|_barrier$/)
		return value + 0 ? "*" : " "
	if (key == "bypass_latency" && value < 0) # llvm-mca's is unsigned
		return sprintf("%.0f", value + 2 ^ 32)
	if (key == "resources")
		gsub(/ /, ",", value)
	return value
}

# llvm-mca lays out no code, so its branches are short and lack their offsets.
function leave_branch_unplaced(    opcode, bytes) {
	opcode = get("opcode")
	bytes = get("bytes")
	if (sub(/^JCC_4$/, "JCC_1", opcode))
		sub(/0f8.........$/, "7" substr(bytes, length(bytes) - 8, 1) "00", bytes)
	else if (sub(/^JMP_4$/, "JMP_1", opcode))
		sub(/e9........$/, "eb00", bytes)
	else if (opcode ~ /^(CALL64pcrel32|XBEGIN_4)$/)
		sub(/........$/, "00000000", bytes)
	else if (opcode ~ /^(JCC_1|JMP_1|LOOP|J.CXZ)/)
		sub(/..$/, "00", bytes)
	set("opcode", opcode)
	set("bytes", bytes)
	set("size", length(bytes) / 2)
}

function print_info(    n, f, text, bytes, end, is_full) {
	is_full = flag["instruction-tables"] == "full"
	if (is_full)
		print_resource_groups()
	choose_fields()
	end = field_start[field_count + 1]
	print "\n\nInstruction Info:"
	for (f = 1; f <= field_count; f++) {
		print "[" f "]: " field_title[f]
		text = padded(text "[" f "]", field_start[f + 1])
	}
	print "\n" text (is_on("show-encoding") ? padded("Encodings:", 30) : "") "Instructions:"
	for (n = 1; read_row("info", n); n++) {
		text = ""
		if (flag["arch"] == "x86_64")
			leave_branch_unplaced()
		for (f = 1; f <= field_count; f++)
			text = padded(text, field_start[f] + field_indent[f]) field_text(field_key[f])
		text = padded(text, end)
		if (is_on("show-encoding")) {
			bytes = get("bytes")
			gsub(/../, "& ", bytes)
			text = padded(text bytes, end + 30)
		}
		print text text_of[n - 1] (is_full ? "\t" comment_of[n - 1] : "")
	}
}

# Only for dispatch does llvm-mca round halves up.
function print_histogram(table, key, gap,    n, text, part) {
	print "[# " key "], [# cycles]"
	for (n = 1; read_row(table, n); n++) {
		text = " " get(key) ","
		text = text gap (table == "retire" && get(key) + 0 < 10 ? " " : "")
		part = get("cycles") / total_cycles * 100
		printf "%s%s  (%.1f%%)\n", text, get("cycles"), (table == "dispatch" ? rounded(part, 1) : part)
	}
}

function print_stall(stall, title) {
	printf "%-7s - %-42s %s\n", stall, title ":", !stall_cycles[stall] ? 0 : \
		stall_cycles[stall] "  (" percent(stall_cycles[stall], total_cycles, 1) ")"
}

function print_dispatch(    n) {
	for (n = 1; read_row("stalls", n); n++)
		stall_cycles[get("stall")] = get("cycles")
	print "\n\nDynamic Dispatch Stall Cycles:"
	print_stall("RAT", "Register unavailable")
	print_stall("RCU", "Retire tokens unavailable")
	print_stall("SCHEDQ", "Scheduler full")
	print_stall("LQ", "Load queue full")
	print_stall("SQ", "Store queue full")
	print_stall("GROUP", "Static restrictions on the dispatch group")
	print_stall("USH", "Uncategorised Structural Hazard")
	print "\n\nDispatch Logic - number of cycles where we saw N micro opcodes dispatched:"
	print_histogram("dispatch", "dispatched", "              ")
}

function print_scheduler(    n, text) {
	print "\n\nSchedulers - number of cycles where we saw N micro opcodes issued:"
	print_histogram("scheduler", "issued", "          ")
	print "\nScheduler's queue usage:"
	for (n = 1; read_row("queues", n) && get("maximum") == 0; n++)
		continue
	if (n > rows("queues")) {
		print "No scheduler resources used."
		return
	}
	print "[1] Resource name.\n[2] Average number of used buffer entries."
	print "[3] Maximum number of used buffer entries.\n[4] Total number of buffer entries."
	print "\n [1]            [2]        [3]        [4]"
	for (n = 1; read_row("queues", n); n++) {
		text = padded(get("queue"), 17) int(rounded(get("average"), 1))
		print padded(padded(text, 28) get("maximum"), 39) get("size")
	}
}

function print_retire(    size, most, usual) {
	print "\n\nRetire Control Unit - number of cycles where we saw N instructions retired:"
	print_histogram("retire", "retired", "          ")
	read_row("rob", 1)
	size = get("rob_size")
	most = get("rob_maximum")
	usual = int(get("rob_average"))
	print "\nTotal ROB Entries:                " size
	print "Max Used ROB Entries:             " most "  ( " percent(most, size, 1) " )"
	print "Average Used ROB Entries per cy:  " usual "  ( " percent(usual, size, 1) " )"
}

function print_moves(title, count) {
	print title count "  (" percent(count, get("optimizable_moves"), 1) ")"
}

function print_registers(    n) {
	read_row("registers", 1)
	print "\n\nRegister File statistics:"
	print "Total number of mappings created:    " get("mappings")
	print "Max number of mappings used:         " get("max_mappings")
	for (n = 2; read_row("registers", n); n++) {
		print "\n*  Register File #" n - 1 " -- " get("register_file") ":"
		print "   Number of physical registers:     " (get("size") + 0 ? get("size") : "unbounded")
		print "   Total number of mappings created: " get("mappings")
		print "   Max number of mappings used:      " get("max_mappings")
		if (get("optimizable_moves") + 0 == 0)
			continue
		print "   Number of optimizable moves:      " get("optimizable_moves")
		print_moves("   Number of moves eliminated:       ", get("eliminated_moves"))
		print_moves("   Number of zero moves:             ", get("zero_moves"))
		print "   Max moves eliminated per cycle:   " get("max_per_cycle")
	}
}

function pressure_row(instruction,    unit, text) {
	for (unit = 0; unit < unit_count; unit++) {
		if ((instruction, unit) in pressure && pressure[instruction, unit] >= 0.005)
			text = padded(text rounded(pressure[instruction, unit], 2), 7 * unit + 7)
		else if (length(text) == 7 * unit)
			text = text " -     "
		else
			text = padded(text " - ", 7 * unit + 7)
	}
	return text
}

function print_pressure(    unit, labels, n) {
	list_units()
	read_pressure()
	print "\n\nResources:"
	for (unit = 0; unit < unit_count; unit++) {
		print padded(unit_label[unit], 6) "- " unit_name[unit]
		labels = padded(labels unit_label[unit], 7 * unit + 7)
	}
	print "\n\nResource pressure per iteration:\n" labels "\n" pressure_row(instruction_count)
	print "\nResource pressure by instruction:\n" labels "Instructions:"
	for (n = 0; n < instruction_count; n++)
		print pressure_row(n) text_of[n]
}
