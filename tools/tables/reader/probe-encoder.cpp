// Asks LLVM's encoder, printer and disassembler about instructions: `probe-encoder TRIPLE CPU FEATURES`.
// An operand is `r` and a register's number, or `i` and an integer. Each line of input is one of:
//
//   list OPERAND...               keeps a list of operands; lists are numbered from 0; answers nothing
//   vary OPCODE OPERAND:LIST...   for each operand, the bits that change as it takes each value of its list
//   show OPCODE OPERAND...        the bytes in hex, the opcode that they disassemble as (or -1), and the text
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/MemoryBuffer.h"

extern "C" void LLVMInitializeAMDGPUTargetInfo();
extern "C" void LLVMInitializeAMDGPUTargetMC();
extern "C" void LLVMInitializeAMDGPUDisassembler();

namespace llvm::AMDGPU {
MCRegister getMCReg(MCRegister, const MCSubtargetInfo &);
}

using namespace llvm;

namespace {

class Prober {
public:
  Prober(const Target &Amdgpu, const Triple &Name, StringRef Cpu, StringRef Features)
      : Registers(Amdgpu.createMCRegInfo(Name)), Syntax(Amdgpu.createMCAsmInfo(*Registers, Name, {})),
        Opcodes(Amdgpu.createMCInstrInfo()), ST(Amdgpu.createMCSubtargetInfo(Name, Cpu, Features)),
        Context(Name, Syntax.get(), Registers.get(), ST.get()),
        Encoder(Amdgpu.createMCCodeEmitter(*Opcodes, Context)), Decoder(Amdgpu.createMCDisassembler(*ST, Context)),
        Printer(Amdgpu.createMCInstPrinter(Name, 0, *Syntax, *Opcodes, *Registers)) {}

  void list(ArrayRef<StringRef> Words) {
    Lists.emplace_back();
    for (StringRef Word : Words)
      Lists.back().push_back(operand(Word));
  }

  /// Operands are separated by `;`, their values by `,` and the bits of one value by `+`.
  void vary(ArrayRef<StringRef> Words) {
    const MCInst Base = instruction(Words);
    const std::string Bytes = encode(Base);
    for (auto [Index, Word] : enumerate(Words.drop_front())) {
      MCInst Varied = Base;
      ListSeparator Comma(",");
      for (MCOperand Value : Lists[number(Word.split(':').second)]) {
        Varied.getOperand(Index) = Value;
        outs() << Comma;
        printChanges(Bytes, encode(Varied));
      }
      outs() << ';';
    }
    outs() << '\n';
  }

  void show(ArrayRef<StringRef> Words) {
    const MCInst Shown = instruction(Words);
    const std::string Bytes = encode(Shown);
    MCInst Decoded;
    uint64_t Size;
    bool IsKnown = Decoder->getInstruction(Decoded, Size, arrayRefFromStringRef(Bytes), 0, nulls());
    outs() << toHex(Bytes) << '|' << (IsKnown ? int(Decoded.getOpcode()) : -1) << '|';
    Printer->printInst(&Shown, 0, "", *ST, outs());
    outs() << '\n';
  }

private:
  static int64_t number(StringRef Digits) {
    int64_t Value = 0;
    Digits.consumeInteger(10, Value);
    return Value;
  }

  static void printChanges(StringRef Before, StringRef After) {
    ListSeparator Plus("+");
    for (size_t Bit = 0; Bit < 8 * std::min(Before.size(), After.size()); ++Bit)
      if ((Before[Bit / 8] ^ After[Bit / 8]) >> Bit % 8 & 1)
        outs() << Plus << Bit;
  }

  MCOperand operand(StringRef Word) const {
    int64_t Value = number(Word.drop_front());
    return Word[0] == 'r' ? MCOperand::createReg(AMDGPU::getMCReg(Value, *ST)) : MCOperand::createImm(Value);
  }

  MCInst instruction(ArrayRef<StringRef> Words) const {
    MCInst Made;
    Made.setOpcode(number(Words[0]));
    for (StringRef Word : Words.drop_front())
      Made.addOperand(operand(Word));
    return Made;
  }

  std::string encode(const MCInst &Instruction) const {
    SmallString<32> Bytes;
    SmallVector<MCFixup> Fixups;
    Encoder->encodeInstruction(Instruction, Bytes, Fixups, *ST);
    return std::string(Bytes);
  }

  std::unique_ptr<MCRegisterInfo> Registers;
  std::unique_ptr<MCAsmInfo> Syntax;
  std::unique_ptr<MCInstrInfo> Opcodes;
  std::unique_ptr<MCSubtargetInfo> ST;
  MCContext Context;
  std::unique_ptr<MCCodeEmitter> Encoder;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstPrinter> Printer;
  std::vector<std::vector<MCOperand>> Lists;
};

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 4)
    report_fatal_error("expected a triple, a CPU and features", false);
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUDisassembler();
  const Triple Name(Arguments[1]);
  std::string Error;
  const Target *Amdgpu = TargetRegistry::lookupTarget(Name, Error);
  if (!Amdgpu)
    report_fatal_error(Twine(Error), false);
  Prober Prober(*Amdgpu, Name, Arguments[2], Arguments[3]);
  const auto Input = MemoryBuffer::getSTDIN();
  for (StringRef Line : split((*Input)->getBuffer().trim(), '\n')) {
    SmallVector<StringRef, 32> Words;
    Line.split(Words, ' ', -1, false);
    ArrayRef<StringRef> Rest = ArrayRef(Words).drop_front();
    if (Words[0] == "list")
      Prober.list(Rest);
    else if (Words[0] == "vary")
      Prober.vary(Rest);
    else
      Prober.show(Rest);
  }
}
