// Prints what LLVM's libraries know about a target, as JSON.
//
//   read-tables machine TRIPLE CPU FEATURES     registers, classes, opcodes and MIR's vocabulary
//   read-tables subtargets TRIPLE CPU:FEATURES...  what differs from one subtarget to the next
//   read-tables functions TRIPLE FILE.ll        the registers that each function reserves and saves
#include "amdgpu.h"

#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using json::OStream;

namespace {

/// A target machine, from which functions get their subtargets.
class Machine {
public:
  Machine(StringRef Name, StringRef Cpu, StringRef Features) : Empty("empty", Context) {
    std::string Error;
    const Target *Found = TargetRegistry::lookupTarget(Triple(Name), Error);
    if (!Found)
      report_fatal_error(Twine(Error), false);
    TM.reset(Found->createTargetMachine(Triple(Name), Cpu, Features, TargetOptions(), std::nullopt));
    MMI = std::make_unique<MachineModuleInfo>(TM.get());
    Empty.setDataLayout(TM->createDataLayout());
  }

  MachineFunction &lower(Function &F) { return MMI->getOrCreateMachineFunction(F); }

  MachineFunction &dummyFunction() {
    FunctionType *Signature = FunctionType::get(Type::getVoidTy(Context), false);
    return lower(*Function::Create(Signature, Function::ExternalLinkage, "dummy", Empty));
  }

  LLVMContext Context;

private:
  Module Empty;
  std::unique_ptr<TargetMachine> TM;
  std::unique_ptr<MachineModuleInfo> MMI;
};

/// JSON numbers stop being exact at 53 bits.
std::string hex(uint64_t Bits) { return "0x" + utohexstr(Bits); }

template <typename Range> void list(OStream &J, StringRef Key, const Range &Values) {
  J.attributeArray(Key, [&] {
    for (auto Value : Values)
      J.value(Value);
  });
}

/// An array of objects, each filled in from one item.
template <typename Range, typename Fill> void table(OStream &J, StringRef Key, const Range &Items, Fill fill) {
  J.attributeArray(Key, [&] {
    for (const auto &Item : Items)
      J.object([&] { fill(Item); });
  });
}

template <typename Range> void namedValues(OStream &J, StringRef Key, const Range &Pairs) {
  table(J, Key, Pairs, [&](const auto &Pair) {
    J.attribute("name", Pair.second);
    J.attribute("value", int64_t(Pair.first));
  });
}

void featureNames(OStream &J, StringRef Key, const MCSubtargetInfo &ST, const FeatureBitset &Bits) {
  J.attributeArray(Key, [&] {
    for (const SubtargetFeatureKV &Feature : ST.getAllProcessorFeatures())
      if (Bits[Feature.Value])
        J.value(Feature.Key);
  });
}

void printProcessors(OStream &J, const MCSubtargetInfo &ST) {
  table(J, "features", ST.getAllProcessorFeatures(), [&](const SubtargetFeatureKV &Feature) {
    J.attribute("name", Feature.Key);
    featureNames(J, "implies", ST, Feature.Implies.getAsBitset());
  });
  table(J, "cpus", ST.getAllProcessorDescriptions(), [&](const SubtargetSubTypeKV &Cpu) {
    J.attribute("name", Cpu.Key);
    featureNames(J, "implies", ST, Cpu.Implies.getAsBitset());
  });
}

void printRegisters(OStream &J, const TargetRegisterInfo &TRI) {
  table(J, "registers", seq(TRI.getNumRegs()), [&](unsigned Reg) {
    J.attribute("name", StringRef(TRI.getName(Reg)).lower());
    J.attributeArray("leaves", [&] {
      if (Reg == MCRegister::NoRegister)
        return;
      for (MCPhysReg Sub : TRI.subregs(Reg))
        if (TRI.subregs(Sub).empty())
          J.value(Sub);
    });
  });
  table(J, "parts", seq(1u, TRI.getNumSubRegIndices()), [&](unsigned Index) {
    J.attribute("name", TRI.getSubRegIndexName(Index));
    J.attribute("offset", TRI.getSubRegIdxOffset(Index));
    J.attribute("bits", TRI.getSubRegIdxSize(Index));
    J.attribute("mask", hex(TRI.getSubRegIndexLaneMask(Index).getAsInteger()));
  });
  table(J, "classes", TRI.regclasses(), [&](const TargetRegisterClass *Class) {
    J.attribute("name", StringRef(TRI.getRegClassName(Class)).lower());
    J.attribute("spelling", TRI.getRegClassName(Class));
    J.attribute("bits", TRI.getRegSizeInBits(*Class).getKnownMinValue());
    J.attribute("allocatable", Class->isAllocatable());
    list(J, "members", Class->getRegisters());
  });
  table(J, "masks", seq(TRI.getRegMasks().size()), [&](size_t Index) {
    J.attribute("name", StringRef(TRI.getRegMaskNames()[Index]).lower());
    list(J, "preserved", make_filter_range(seq(1u, TRI.getNumRegs()), [&](unsigned Reg) {
           return !MachineOperand::clobbersPhysReg(TRI.getRegMasks()[Index], Reg);
         }));
  });
}

void printOpcodes(OStream &J, const TargetInstrInfo &TII, bool IsAmdgpu) {
  table(J, "opcodes", seq(TII.getNumOpcodes()), [&](unsigned Opcode) {
    const MCInstrDesc &Desc = TII.get(Opcode);
    J.attribute("name", TII.getName(Opcode));
    J.attribute("defCount", Desc.getNumDefs());
    J.attribute("flags", hex(Desc.getFlags()));
    J.attribute("targetFlags", hex(Desc.TSFlags));
    list(J, "implicitDefs", Desc.implicit_defs());
    list(J, "implicitUses", Desc.implicit_uses());
    table(J, "operands", seq(Desc.getNumOperands()), [&](unsigned Index) {
      const MCOperandInfo &Operand = Desc.operands()[Index];
      J.attribute("type", Operand.OperandType);
      J.attribute("class", Operand.RegClass);
      J.attribute("byMode", Operand.isLookupRegClassByHwMode());
      J.attribute("tiedTo", Desc.getOperandConstraint(Index, MCOI::TIED_TO));
      J.attribute("earlyClobber", Desc.getOperandConstraint(Index, MCOI::EARLY_CLOBBER) != -1);
      if (IsAmdgpu)
        J.attribute("nameId", amdgpu::operandNameId(Opcode, Index));
    });
    if (IsAmdgpu)
      amdgpu::printRelations(J, Opcode);
  });
}

void printMachine(OStream &J, const TargetSubtargetInfo &ST) {
  const TargetInstrInfo &TII = *ST.getInstrInfo();
  J.attribute("version", LLVM_VERSION_STRING);
  printProcessors(J, ST);
  printRegisters(J, *ST.getRegisterInfo());
  printOpcodes(J, TII, ST.getTargetTriple().isAMDGCN());
  const RegisterBankInfo &Banks = *ST.getRegBankInfo();
  table(J, "genericBanks", seq(Banks.getNumRegBanks()),
        [&](unsigned Bank) { J.attribute("name", StringRef(Banks.getRegBank(Bank).getName()).lower()); });
  namedValues(J, "targetIndices", TII.getSerializableTargetIndices());
  namedValues(J, "directOperandFlags", TII.getSerializableDirectMachineOperandTargetFlags());
  namedValues(J, "bitmaskOperandFlags", TII.getSerializableBitmaskMachineOperandTargetFlags());
  namedValues(J, "memoryFlags", TII.getSerializableMachineMemOperandTargetFlags());
}

/// The class that each by-mode class stands for on this subtarget.
void printModeClasses(OStream &J, const TargetInstrInfo &TII) {
  std::map<int, int> Classes;
  for (unsigned Opcode : seq(TII.getNumOpcodes()))
    for (const MCOperandInfo &Operand : TII.get(Opcode).operands())
      if (Operand.isLookupRegClassByHwMode())
        Classes[Operand.RegClass] = TII.getOpRegClassID(Operand);
  J.attributeObject("modeClasses", [&] {
    for (auto [ByMode, Class] : Classes)
      J.attribute(std::to_string(ByMode), Class);
  });
}

void printSubtarget(OStream &J, const MachineFunction &MF) {
  const TargetSubtargetInfo &ST = MF.getSubtarget();
  featureNames(J, "features", ST, ST.getFeatureBits());
  J.attribute("mode", ST.getHwMode(MCSubtargetInfo::HwMode_RegInfo));
  printModeClasses(J, *ST.getInstrInfo());
  if (ST.getTargetTriple().isAMDGCN())
    amdgpu::printSubtarget(J, MF);
}

void printFunction(OStream &J, MachineFunction &MF) {
  const TargetRegisterInfo &TRI = *MF.getSubtarget().getRegisterInfo();
  J.attribute("name", MF.getName());
  // Tuples only repeat what their members say.
  constexpr size_t UnitsOfPlainRegister = 2;
  BitVector Reserved = TRI.getReservedRegs(MF);
  J.attributeArray("reserved", [&] {
    for (unsigned Reg : Reserved.set_bits())
      if (range_size(TRI.regunits(Reg)) <= UnitsOfPlainRegister)
        J.value(StringRef(TRI.getName(Reg)).lower());
  });
  J.attributeArray("calleeSaved", [&] {
    for (const MCPhysReg *Reg = TRI.getCalleeSavedRegs(&MF); *Reg; ++Reg)
      J.value(StringRef(TRI.getName(*Reg)).lower());
  });
  if (MF.getSubtarget().getTargetTriple().isAMDGCN())
    amdgpu::printOccupancies(J, MF);
}

void printFunctions(OStream &J, StringRef TripleName, StringRef Path) {
  Machine Machine(TripleName, "", "");
  SMDiagnostic Error;
  // Machine functions point into the module, which therefore lives until the program ends.
  Module *M = parseAssemblyFile(Path, Error, Machine.Context).release();
  if (!M)
    report_fatal_error(Twine(Error.getMessage()), false);
  J.array([&] {
    for (Function &F : *M)
      J.object([&] { printFunction(J, Machine.lower(F)); });
  });
}

} // namespace

#define INITIALIZE(Name)                                                                                     \
  LLVMInitialize##Name##TargetInfo();                                                                        \
  LLVMInitialize##Name##Target();                                                                            \
  LLVMInitialize##Name##TargetMC()

int main(int Count, char **Arguments) {
  INITIALIZE(AMDGPU);
  INITIALIZE(RISCV);
  LLVMInitializeAMDGPUDisassembler();
  OStream J(outs());
  StringRef Command = Count > 3 ? Arguments[1] : "";
  if (Command == "machine" && Count == 5) {
    Machine Machine(Arguments[2], Arguments[3], Arguments[4]);
    J.object([&] { printMachine(J, Machine.dummyFunction().getSubtarget()); });
  } else if (Command == "subtargets") {
    J.array([&] {
      for (StringRef Each : ArrayRef(Arguments + 3, Arguments + Count)) {
        Machine Machine(Arguments[2], Each.split(':').first, Each.split(':').second);
        J.object([&] { printSubtarget(J, Machine.dummyFunction()); });
      }
    });
  } else if (Command == "functions") {
    printFunctions(J, Arguments[2], Arguments[3]);
  } else {
    report_fatal_error("expected machine, subtargets or functions, and their arguments", false);
  }
}
