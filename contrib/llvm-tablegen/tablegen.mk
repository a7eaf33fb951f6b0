# `make tablegen-tables LLVM_SOURCE=llvm-project/llvm` writes each model's tablegen.tsv into MODELS.
# The sources must be those of the LLVM that the models were exported from.
TABLEGEN_TARGETS = x86_64:X86 aarch64:AArch64 riscv64:RISCV

$(EXPORT_DIR)/llvm-tablegen: $(EXPORT_DIR)/contrib/llvm-tablegen/main.o
	$(CXX) $(LDFLAGS) -o $@ $< -lLLVMTableGen $(EXPORT_LIBS)

tablegen-tables: $(EXPORT_DIR)/llvm-tablegen
	$(if $(LLVM_SOURCE),,$(error set LLVM_SOURCE to the llvm folder of LLVM's sources))
	for pair in $(TABLEGEN_TARGETS); do target='$(LLVM_SOURCE)'/lib/Target/$${pair#*:}; \
		$< --models '$(MODELS)' --arch $${pair%:*} -I '$(LLVM_SOURCE)/include' -I "$$target" \
		"$$target/$${pair#*:}.td"; done

.PHONY: tablegen-tables
