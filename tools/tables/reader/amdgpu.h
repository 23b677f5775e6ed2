// The facts that only AMDGPU has. LLVM installs no target headers, so we declare what we call.
#pragma once

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/JSON.h"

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

/// For each opcode, the one that encodes it here: itself if it needs no other, -1 if there is none.
inline void printSubtarget(json::OStream &J, const TargetSubtargetInfo &ST) {
  const auto *TII = reinterpret_cast<const SIInstrInfo *>(ST.getInstrInfo());
  J.attributeArray("encodings", [&] {
    for (unsigned Opcode : seq(ST.getInstrInfo()->getNumOpcodes()))
      J.value(TII->pseudoToMCOpcode(Opcode));
  });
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
