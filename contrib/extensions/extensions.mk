# `make extensions LLVM_SOURCE=llvm-project/llvm` writes contrib/models/extensions anew.
extensions:
	contrib/extensions/export '$(or $(LLVM_SOURCE),$(error set LLVM_SOURCE))' $(MODELS)/extensions

.PHONY: extensions
