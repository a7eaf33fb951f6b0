// Spells an x86-64 instruction from its fields and asks LLVM's disassembler
// what it is. Everything in the x86 encoding tables is learned this way.
#pragma once

#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace x86
{

enum class Scheme { Legacy, Now3D, Rex2, Vex, Xop, Evex };

// What the encoding table is sorted by.
struct Key {
    Scheme scheme;
    unsigned map;
    unsigned opcode;

    std::string name() const;
};

// The other bits that select an opcode: a row's mask and value are over these.
// lib/isa/decode/x86/x86.h has the same layout.
enum Context : unsigned {
    ModrmRm = 7,
    ModrmReg = 7 << 3,
    RegisterForm = 1 << 6,
    AddressSize = 1 << 7,
    SimdPrefix = 3 << 8, // none, 66, F3, F2; a legacy 66 is OperandSize
    Wide = 1 << 10,
    OperandSize = 1 << 11,
    VectorLength = 3 << 12,
    ExtendedRm = 1 << 14,
    EvexX4 = 1 << 15,
    EvexB = 1 << 16,
    EvexZ = 1 << 17,
    Masked = 1 << 18,  // EVEX.aaa is not 0
    NoFlags = 1 << 19, // the top bit of EVEX.aaa
    ContextCount = 1 << 20,
};

// Register fields hold their extension bits, none of them inverted.
struct Probe {
    Probe(Key key, unsigned context);

    Key key;
    unsigned simd_prefix, vector_length, aaa;
    bool address_size, operand_size, wide, evex_b, evex_z;
    bool force_rex = false;
    bool has_modrm = true;
    unsigned segment_prefix = 0;
    unsigned mod, reg;
    unsigned rm; // or the base. EVEX: bit 4 is X, bit 5 is B4
    unsigned index, scale = 1;
    unsigned vvvv = 0;
    std::array<uint8_t, 12> tail{}; // displacement, then immediates
};

struct Answer {
    llvm::MCInst inst;
    size_t tail_size; // how much of the probe's tail it took
    size_t size;
};

struct Oracle {
    const llvm::MCDisassembler &disassembler;
    const llvm::MCInstrInfo &opcodes;
    const llvm::MCRegisterInfo &registers;

    // Prefixes that LLVM returns as instructions of their own are skipped.
    std::optional<Answer> ask(const Probe &probe) const;
    // A register's name, or an immediate in decimal.
    std::string name(const llvm::MCOperand &operand) const;
};

} // namespace x86
