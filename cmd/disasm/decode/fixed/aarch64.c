/* AArch64, with every extension enabled. */
#include "fixed.h"

static const uint32_t key_bits = 0xffe00000;

static const FlowRule flows[] = {
    {"B", FLOW_JUMP, 0, 0},
    {"Bcc", FLOW_JUMP, 0xe, 0xe}, /* al and nv */
    {"BCcc", FLOW_JUMP, 0xe, 0xe},
    {"BR", FLOW_JUMP, 0, 0},
    {"BRAA", FLOW_JUMP, 0, 0},
    {"BRAAZ", FLOW_JUMP, 0, 0},
    {"BRAB", FLOW_JUMP, 0, 0},
    {"BRABZ", FLOW_JUMP, 0, 0},
    {"BL", FLOW_CALL, 0, 0},
    {"BLR", FLOW_CALL, 0, 0},
    {"BLRAA", FLOW_CALL, 0, 0},
    {"BLRAAZ", FLOW_CALL, 0, 0},
    {"BLRAB", FLOW_CALL, 0, 0},
    {"BLRABZ", FLOW_CALL, 0, 0},
    {"RET", FLOW_RETURN, 0, 0},
    {"RETAA", FLOW_RETURN, 0, 0},
    {"RETAASPPCi", FLOW_RETURN, 0, 0},
    {"RETAASPPCr", FLOW_RETURN, 0, 0},
    {"RETAB", FLOW_RETURN, 0, 0},
    {"RETABSPPCi", FLOW_RETURN, 0, 0},
    {"RETABSPPCr", FLOW_RETURN, 0, 0},
    {"ERET", FLOW_RETURN, 0, 0},
    {"ERETAA", FLOW_RETURN, 0, 0},
    {"ERETAB", FLOW_RETURN, 0, 0},
    {"DRPS", FLOW_RETURN, 0, 0},
    {"BRK", FLOW_RETURN, 0, 0},
    {"HLT", FLOW_RETURN, 0, 0},
    {"UDF", FLOW_RETURN, 0, 0},
    {"NOP", FLOW_NOP, 0, 0},
    {"HINT", FLOW_NOP, 0xfe0, 0}, /* nop, before LLVM gave it an opcode */
};

static void *open_aarch64(const char *features)
{
    (void)features;
    return fixed_open("aarch64", flows, COUNT(flows), NULL);
}

static bool decode_aarch64(void *decoder, const Code *code, Decoded *out)
{
    return fixed_decode(decoder, code, 4, key_bits, out) != NULL;
}

static void close_aarch64(void *decoder)
{
    fixed_close(decoder);
}

const Decoder aarch64_decoder = {open_aarch64, decode_aarch64, close_aarch64};
