# Rules for GNU make that fail when a loop gets slower; see cyclediff(1). Set these, then include:
#
#   CYCLES_OBJECTS    object files, binaries or .s files, whose loops are watched, path by path
#   CYCLES_CPUS       CPUs joined by commas; name them, so that every machine gets the same figures
#   CYCLES_TOLERANCE  how much slower a loop may get, in percent (5)
#   DISASM_FLAGS      which regions are watched (-l -P: every path of every loop)
#   SIMULATE_FLAGS, CYCLEDIFF_FLAGS (-x also fails if a loop appears or vanishes)
#
# make cycles-baseline    records NAME.cycles.tsv for each object; commit those files.
#                         Objects that share a NAME keep their suffixes: a.o.cycles.tsv.
# make cycles-check       compares the objects with them
# make NAME.report.html   checks the model against the llvm-exegesis results in NAME.yaml

# Before the tools' names: a program prefix, or a folder with its final slash.
UOPKIT_PREFIX ?=
CYCLES_TOLERANCE ?= 5
DISASM_FLAGS ?= -l -P

uopkit_goal := $(.DEFAULT_GOAL)
uopkit_checks = $(CYCLES_OBJECTS:%=cycles-check/%)
uopkit_baselines = $(CYCLES_OBJECTS:%=cycles-baseline/%)
uopkit_quote = '$(subst ','\'',$1)'
uopkit_namesakes = $(filter $(basename $<),$(basename $(sort $(CYCLES_OBJECTS))))
uopkit_name = $(if $(word 2,$(uopkit_namesakes))$(realpath $<.cycles.tsv),$<,$(basename $<))
uopkit_file = $(call uopkit_quote,$(uopkit_name).cycles.tsv)
uopkit_summary = $(UOPKIT_PREFIX)disasm $(DISASM_FLAGS) -- $(call uopkit_quote,$<) | \
	$(UOPKIT_PREFIX)simulate -o details=0 \
	-m $(or $(CYCLES_CPUS),$(error set CYCLES_CPUS, as in CYCLES_CPUS = skylake)) $(SIMULATE_FLAGS)

# Only these rules get bash with pipefail; the project's own keep their shell.
$(uopkit_checks) $(uopkit_baselines): private SHELL = bash
$(uopkit_checks) $(uopkit_baselines): private .SHELLFLAGS = -o pipefail -ec
%.report.html: private SHELL = bash
%.report.html: private .SHELLFLAGS = -o pipefail -ec

cycles-check: $(uopkit_checks)
cycles-baseline: $(uopkit_baselines)
cycles-check cycles-baseline:
	$(if $(CYCLES_OBJECTS),,$(error set CYCLES_OBJECTS before including uopkit.mk))

$(uopkit_checks): cycles-check/%: %
	@file=$(uopkit_file); \
		[[ -f $$file ]] || { echo "no $$file; run make cycles-baseline" >&2; exit 2; }; \
		$(uopkit_summary) | \
		$(UOPKIT_PREFIX)cyclediff -t $(CYCLES_TOLERANCE) $(CYCLEDIFF_FLAGS) -- "$$file" - | \
		$(UOPKIT_PREFIX)render-text

# A run that fails or finds nothing to watch leaves the old file as it was.
$(uopkit_baselines): cycles-baseline/%: %
	@file=$(uopkit_file); trap 'rm -f -- "$$file.new"' EXIT; \
		$(uopkit_summary) >"$$file.new"; \
		(($$(wc -l <"$$file.new") > 1)) || { echo "no region to record in $$file" >&2; exit 2; }; \
		mv -- "$$file.new" "$$file"; echo "recorded $$file"

%.report.html: %.yaml
	@file=$(call uopkit_quote,$@); trap 'rm -f -- "$$file.new"' EXIT; \
		$(UOPKIT_PREFIX)yaml2tsv -- $(call uopkit_quote,$<) | $(UOPKIT_PREFIX)cluster | \
		$(UOPKIT_PREFIX)disasm | $(UOPKIT_PREFIX)schedcheck | \
		$(UOPKIT_PREFIX)render-html >"$$file.new"; mv -- "$$file.new" "$$file"

.PHONY: cycles-check cycles-baseline $(uopkit_checks) $(uopkit_baselines)
.DEFAULT_GOAL := $(uopkit_goal)
