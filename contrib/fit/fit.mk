# `make fitted` writes contrib/models/patches/CORE-fitted.tsv for each core that has timings in SHARED.
# CORES picks some of them.
SHARED ?= ../shared
CORES = $(sort $(patsubst %-opcodes.csv,%,$(patsubst %.csv.xz,%,\
	$(notdir $(wildcard $(addprefix $(SHARED)/data/timed/*,.csv.xz -opcodes.csv))))))

fitted: $(CORES:%=fitted-%)
	@test -n '$(CORES)' || { echo 'There are no timings; SHARED names their folder.' >&2; false; }

fitted-%: all
	PATH='$(abspath $(B))/bin':"$$PATH" contrib/fit/fit-core '$(SHARED)/data' $* >$(B)/$*-fitted.tsv
	mv $(B)/$*-fitted.tsv contrib/models/patches

.PHONY: fitted
