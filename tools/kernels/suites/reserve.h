// A kernel whose callees are in another module gets as many registers as the neediest function of its own module.
// This is that function: it takes all that a callee may use.
__attribute__((used)) void reserve_registers(void) {
  __asm__ volatile("" ::: "s99", "v127");
#if !defined(AGPRS_NONE)
  __asm__ volatile("" ::: "a63");
#endif
}
