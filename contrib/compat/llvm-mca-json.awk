# For the llvm-mca wrapper: llvm-mca's -json, with its keys in its order.

END {
	begin("", "{")
	begin("CodeRegions", "[")
	for (r = 1; r <= region_count; r++) {
		start_region(regions[r])
		write_region()
	}
	finish("]")
	write_parameters()
	write_target()
	finish("}")
	print ""
}

function new_line() {
	printf "\n%s", substr("                    ", 1, 2 * depth)
}

# Writes a member of an object, or with an empty key an element of an array.
function put(key, value) {
	if (depth > 0) {
		printf "%s", members[depth]++ ? "," : ""
		new_line()
	}
	printf "%s%s", (key == "" ? "" : quoted(key) ": "), value
}

function begin(key, bracket) {
	put(key, bracket)
	members[++depth] = 0
}

function finish(bracket) {
	if (members[depth--])
		new_line()
	printf "%s", bracket
}

function quoted(text,    result, code) {
	while (match(text, /["\\\001-\037]/)) {
		for (code = 1; sprintf("%c", code) != substr(text, RSTART, 1); code++)
			continue
		result = result substr(text, 1, RSTART - 1)
		result = result (code == 9 ? "\\t" : sprintf(code < 32 ? "\\u%04x" : "\\%c", code))
		text = substr(text, RSTART + 1)
	}
	return "\"" result text "\""
}

function put_real(key, value) {
	put(key, sprintf("%.17g", value))
}

function put_truth(key, value) {
	put(key, value + 0 ? "true" : "false")
}

# The simplest fraction that the tables' six decimals can stand for.
function unrounded(value,    denominator, numerator) {
	for (denominator = 1; denominator <= 1000; denominator++) {
		numerator = int(value * denominator + 0.5)
		if ((numerator / denominator - value) ^ 2 <= 0.0000005 ^ 2)
			return numerator / denominator
	}
	return value
}

function write_region(    n) {
	begin("", "{")
	if (shows("bottleneck", "bottleneck-analysis"))
		write_bottleneck()
	if (has_view("stalls"))
		write_stalls()
	if (is_on("instruction-info"))
		write_info()
	begin("Instructions", "[")
	for (n = 0; n < instruction_count; n++)
		put("", quoted(text_of[n]))
	finish("]")
	put("Name", quoted(region_title()))
	if (shows_pressure())
		write_pressure()
	if (has_view("summary") && is_on("summary-view"))
		write_summary()
	if (has_view("timeline"))
		write_timeline()
	finish("}")
}

# LLVM gives a bit to each unit, then to each group, whose mask has its members' bits too.
function find_masks(    n, pass, bit, count, names) {
	bit = 1
	for (pass = 0; pass < 2; pass++) {
		for (n = 1; read_row("resources", n); n++) {
			count = split(get("members"), names, " ")
			if ((count > 0) != pass)
				continue
			for (mask[get("resource")] = bit; count > 0; count--)
				if (names[count] != names[count - 1])
					mask[get("resource")] += mask[names[count]]
			bit *= 2
		}
	}
}

function write_edges(    n, from, to, kind) {
	find_masks()
	begin("DependencyEdge", "[")
	for (n = 1; read_row("sequence", n); n++) {
		from = to
		to = get("iteration") * instruction_count + get("index")
		kind = get("dependency")
		if (n == 1)
			continue
		begin("", "{")
		put("FromID", from)
		put_real("ResourceOrRegID", kind == "resource" ? mask[get("on")] : get("on_id"))
		put("ToID", to)
		put("Type", kind == "register" ? 1 : kind == "memory" ? 2 : 3)
		finish("}")
	}
	finish("]")
}

function write_bottleneck(    n) {
	begin("BottleneckAnalysis", "{")
	if (!read_causes()) {
		put("PressureIncreaseCycles", 0)
		finish("}")
		return
	}
	put_real("DataDependencyCycles", cause_cycles["data"])
	write_edges()
	put_real("MemoryDependencyCycles", cause_cycles["memory"])
	put_real("PressureIncreaseCycles", cause_cycles["pressure"])
	put_real("RegisterDependencyCycles", cause_cycles["register"])
	begin("ResourcePressure", "[")
	for (n = 1; read_row("bottleneck", n); n++) {
		if (get("cause") != "resource" || get("cycles") == 0)
			continue
		begin("", "{")
		put(get("resource"), get("cycles"))
		finish("}")
	}
	finish("]")
	put_real("ResourcePressureCycles", cause_cycles["resources"])
	read_row("summary", 1)
	put("TotalCycles", get("total_cycles"))
	finish("}")
}

function write_stalls(    n, count, names, cycles) {
	for (n = 1; read_row("stalls", n); n++)
		cycles[get("stall")] = get("cycles")
	begin("DispatchStatistics", "{")
	count = split("GROUP LQ RAT RCU SCHEDQ SQ USH", names, " ")
	for (n = 1; n <= count; n++)
		put_real(names[n], cycles[names[n]])
	finish("}")
}

function write_info(    n) {
	begin("InstructionInfoView", "{")
	begin("InstructionList", "[")
	for (n = 1; read_row("info", n); n++) {
		begin("", "{")
		put("Instruction", n - 1)
		put("Latency", get("latency"))
		put("NumMicroOpcodes", get("uops"))
		put_real("RThroughput", unrounded(get("rthroughput") + 0))
		put_truth("hasUnmodeledSideEffects", get("side_effects"))
		put_truth("mayLoad", get("may_load"))
		put_truth("mayStore", get("may_store"))
		finish("}")
	}
	finish("]")
	finish("}")
}

function write_pressure(    n, unit) {
	list_units()
	read_pressure()
	begin("ResourcePressureView", "{")
	begin("ResourcePressureInfo", "[")
	for (n = 0; n <= instruction_count; n++) {
		for (unit = 0; unit < unit_count; unit++) {
			if (!((n, unit) in pressure) || pressure[n, unit] == 0)
				continue
			begin("", "{")
			put("InstructionIndex", n)
			put("ResourceIndex", unit)
			put_real("ResourceUsage", unrounded(pressure[n, unit]))
			finish("}")
		}
	}
	finish("]")
	finish("}")
}

function write_summary() {
	read_row("summary", 1)
	begin("SummaryView", "{")
	put_real("BlockRThroughput", unrounded(get("block_rthroughput") + 0))
	put("DispatchWidth", get("dispatch_width"))
	put_real("IPC", get("instructions") / get("total_cycles"))
	put("Instructions", get("instructions"))
	put("Iterations", get("iterations"))
	put("TotalCycles", get("total_cycles"))
	put("TotaluOps", get("total_uops"))
	put_real("uOpsPerCycle", get("total_uops") / get("total_cycles"))
	finish("}")
}

function write_timeline(    n) {
	begin("TimelineView", "{")
	begin("TimelineInfo", "[")
	for (n = 1; read_row("timeline", n) && get("retired") != ""; n++) {
		begin("", "{")
		put("CycleDispatched", get("dispatched"))
		put("CycleExecuted", get("executed"))
		put("CycleIssued", get("issued"))
		put_real("CycleReady", get("ready"))
		put("CycleRetired", get("retired"))
		finish("}")
	}
	finish("]")
	finish("}")
}

function write_parameters(    n, count, names, name, parts) {
	split(ENVIRON["TRIPLE"], parts, "-")
	begin("SimulationParameters", "{")
	count = split("decoder-throughput dispatch lqueue march mcpu micro-op-queue-size mtriple " \
		"noalias register-file-size squeue", names, " ")
	for (n = 1; n <= count; n++) {
		name = names[n]
		if (name ~ /^m(arch|cpu|triple)$/)
			put("-" name, quoted(name == "mcpu" ? cpu : name == "march" ? parts[1] : ENVIRON["TRIPLE"]))
		else if (!is_in_order() && (name == "noalias" ? !is_on(name) : is_on(name)))
			put("-" name, name == "noalias" ? "false" : flag[name])
	}
	finish("}")
}

# llvm-mca writes the number of a unit as a character code.
function write_target(    unit, name) {
	list_units()
	begin("TargetInfo", "{")
	put("CPUName", quoted(cpu))
	begin("Resources", "[")
	for (unit = 0; unit < unit_count; unit++) {
		name = quoted(unit_name[unit])
		if (unit_part[unit] >= 0)
			name = sprintf("%s.\\u%04x\"", substr(name, 1, length(name) - 1), unit_part[unit])
		put("", name)
	}
	finish("]")
	finish("}")
}
