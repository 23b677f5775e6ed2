// The facts that only AMDGPU has. LLVM installs no target headers, so we declare what we call.
#pragma once

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"
#include "llvm/Target/TargetMachine.h"

#define OPCODE_MAPS(MAP)                                                                                     \
  MAP(getVOPe32, "e32")                                                                                      \
  MAP(getVOPe64, "e64")                                                                                      \
  MAP(getCommuteRev, "commuted")                                                                             \
  MAP(getCommuteOrig, "commuted")                                                                            \
  MAP(getVCMPXOpFromVCMP, "cmpx")                                                                            \
  MAP(getVCMPXNoSDstOp, "cmpxWithoutSdst")                                                                   \
  MAP(getDPPOp32, "dpp32")                                                                                   \
  MAP(getDPPOp64, "dpp64")                                                                                   \
  MAP(getSDWAOp, "sdwa")                                                                                     \
  MAP(getBasicFromSDWAOp, "withoutSdwa")                                                                     \
  MAP(getSOPKOp, "sopk")                                                                                     \
  MAP(getGlobalSaddrOp, "globalSaddr")                                                                       \
  MAP(getGlobalVaddrOp, "globalVaddr")                                                                       \
  MAP(getFlatScratchInstSSfromSV, "scratchSSfromSV")                                                         \
  MAP(getFlatScratchInstSTfromSS, "scratchSTfromSS")                                                         \
  MAP(getFlatScratchInstSVfromSS, "scratchSVfromSS")                                                         \
  MAP(getFlatScratchInstSVfromSVS, "scratchSVfromSVS")                                                       \
  MAP(getMFMAEarlyClobberOp, "mfmaEarlyClobber")                                                             \
  MAP(getMFMASrcCVDstAGPROp, "mfmaAgprForm")

namespace llvm {

// Each of these starts with the public class that it extends, so a pointer to that is a pointer to it.
struct SIInstrInfo {
  int pseudoToMCOpcode(int Opcode) const;
};
struct GCNSubtarget {
  std::pair<unsigned, unsigned> computeOccupancy(const Function &, unsigned Lds, unsigned Sgprs,
                                                 unsigned Vgprs) const;
};

namespace AMDGPU {
enum class OpName : uint8_t;
OpName getOperandIdxName(uint16_t Opcode, int16_t Index);
#define DECLARE(Function, Key) int Function(uint16_t);
OPCODE_MAPS(DECLARE)
} // namespace AMDGPU

namespace amdgpu {

inline bool isOpcode(int Answer) { return Answer >= 0 && Answer != UINT16_MAX; }

inline int operandNameId(unsigned Opcode, unsigned Index) {
  return int(AMDGPU::getOperandIdxName(Opcode, Index));
}

inline void printRelations(json::OStream &J, unsigned Opcode) {
  J.attributeObject("related", [&] {
#define PRINT(Function, Key)                                                                                 \
  if (int Other = AMDGPU::Function(Opcode); isOpcode(Other))                                                 \
    J.attribute(Key, Other);
    OPCODE_MAPS(PRINT)
  });
}

/// An instruction with a zero or the first register of the right class for each operand.
inline MCInst sampleInstruction(const TargetSubtargetInfo &ST, unsigned Opcode) {
  MCInst Sample;
  Sample.setOpcode(Opcode);
  for (const MCOperandInfo &Operand : ST.getInstrInfo()->get(Opcode).operands()) {
    int Class = ST.getInstrInfo()->getOpRegClassID(Operand);
    Sample.addOperand(Class < 0 ? MCOperand::createImm(0)
                                : MCOperand::createReg(ST.getRegisterInfo()->getRegClass(Class)->getRegister(0)));
  }
  return Sample;
}

/// Encodes a sample of each encoding that a pseudo stands for, and says what that decodes as: -1 for nothing.
/// The encoder takes anything, but the disassembler knows which features each instruction needs.
inline void printDecodings(json::OStream &J, const MachineFunction &MF, ArrayRef<int> Encodings) {
  const TargetSubtargetInfo &ST = MF.getSubtarget();
  const Target &Amdgpu = MF.getTarget().getTarget();
  std::unique_ptr<MCCodeEmitter> Encoder(Amdgpu.createMCCodeEmitter(*ST.getInstrInfo(), MF.getContext()));
  std::unique_ptr<MCDisassembler> Decoder(Amdgpu.createMCDisassembler(ST, MF.getContext()));
  J.attributeObject("decodings", [&] {
    for (auto [Pseudo, Encoding] : enumerate(Encodings)) {
      if (Encoding < 0 || Encoding == int(Pseudo))
        continue;
      SmallString<32> Bytes;
      SmallVector<MCFixup> Fixups;
      Encoder->encodeInstruction(sampleInstruction(ST, Encoding), Bytes, Fixups, ST);
      MCInst Decoded;
      uint64_t Size;
      bool IsKnown = Decoder->getInstruction(Decoded, Size, arrayRefFromStringRef(Bytes), 0, nulls());
      J.attribute(std::to_string(Pseudo), IsKnown ? int(Decoded.getOpcode()) : -1);
    }
  });
}

/// For each opcode, the one that encodes it here: itself if it needs no other, -1 if there is none.
inline void printSubtarget(json::OStream &J, const MachineFunction &MF) {
  const TargetSubtargetInfo &ST = MF.getSubtarget();
  const auto *TII = reinterpret_cast<const SIInstrInfo *>(ST.getInstrInfo());
  std::vector<int> Encodings;
  for (unsigned Opcode : seq(ST.getInstrInfo()->getNumOpcodes()))
    Encodings.push_back(TII->pseudoToMCOpcode(Opcode));
  J.attribute("encodings", json::Array(Encodings));
  // There is no disassembler for gfx6 and gfx7.
  if (ST.checkFeatures("+gfx8-insts"))
    printDecodings(J, MF, Encodings);
}

/// The occupancy at each count of SGPRs, and at each count of VGPRs.
inline void printOccupancies(json::OStream &J, const MachineFunction &MF) {
  constexpr unsigned MostSgprs = 108, MostVgprs = 512;
  const auto &ST = reinterpret_cast<const GCNSubtarget &>(MF.getSubtarget());
  const Function &F = MF.getFunction();
  unsigned Lds = 0;
  F.getFnAttribute("amdgpu-lds-size").getValueAsString().split(',').first.getAsInteger(10, Lds);
  J.attributeArray("occupancyBySgprs", [&] {
    for (unsigned Sgprs : seq(MostSgprs + 1))
      J.value(ST.computeOccupancy(F, Lds, Sgprs, 0).second);
  });
  J.attributeArray("occupancyByVgprs", [&] {
    for (unsigned Vgprs : seq(MostVgprs + 1))
      J.value(ST.computeOccupancy(F, Lds, 0, Vgprs).second);
  });
}

} // namespace amdgpu
} // namespace llvm
