#include "cmd/disasm/code/hex.c" /* NOLINT(bugprone-suspicious-include) */
