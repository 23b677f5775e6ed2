/** The fixed codes of the Itanium C++ ABI. */

export const BUILTIN_TYPES: Readonly<Record<string, string>> = {
  v: "void",
  w: "wchar_t",
  b: "bool",
  c: "char",
  a: "signed char",
  h: "unsigned char",
  s: "short",
  t: "unsigned short",
  i: "int",
  j: "unsigned int",
  l: "long",
  m: "unsigned long",
  x: "long long",
  y: "unsigned long long",
  n: "__int128",
  o: "unsigned __int128",
  f: "float",
  d: "double",
  e: "long double",
  g: "__float128",
  z: "...",
  Dh: "half",
  Di: "char32_t",
  Ds: "char16_t",
  Du: "char8_t",
  Da: "auto",
  Dc: "decltype(auto)",
  Dn: "std::nullptr_t",
};

export const LITERAL_SUFFIXES: Readonly<Record<string, string>> = {
  i: "",
  j: "u",
  l: "l",
  m: "ul",
  x: "ll",
  y: "ull",
};

export const STANDARD_NAMES: Readonly<Record<string, string>> = {
  Sa: "allocator",
  Sb: "basic_string",
  Ss: "string",
  Si: "istream",
  So: "ostream",
  Sd: "iostream",
};

export const TABLES_OF_TYPES: Readonly<Record<string, string>> = {
  TV: "vtable for ",
  TT: "VTT for ",
  TI: "typeinfo for ",
  TS: "typeinfo name for ",
};

export const CASTS: Readonly<Record<string, string>> = {
  sc: "static_cast",
  rc: "reinterpret_cast",
  cc: "const_cast",
  dc: "dynamic_cast",
};

export const PREFIX_OPERATORS: Readonly<Record<string, string>> = {
  ps: "+",
  ng: "-",
  ad: "&",
  de: "*",
  co: "~",
  nt: "!",
};

/** Each with how loosely it binds. */
export const BINARY_OPERATORS: Readonly<Record<string, readonly [string, number]>> = {
  pm: ["->*", 4],
  ml: ["*", 5],
  dv: ["/", 5],
  rm: ["%", 5],
  pl: ["+", 6],
  mi: ["-", 6],
  ls: ["<<", 7],
  rs: [">>", 7],
  ss: ["<=>", 8],
  lt: ["<", 9],
  gt: [">", 9],
  le: ["<=", 9],
  ge: [">=", 9],
  eq: ["==", 10],
  ne: ["!=", 10],
  an: ["&", 11],
  eo: ["^", 12],
  or: ["|", 13],
  aa: ["&&", 14],
  oo: ["||", 15],
  aS: ["=", 17],
  pL: ["+=", 17],
  mI: ["-=", 17],
  mL: ["*=", 17],
  dV: ["/=", 17],
  rM: ["%=", 17],
  aN: ["&=", 17],
  oR: ["|=", 17],
  eO: ["^=", 17],
  lS: ["<<=", 17],
  rS: [">>=", 17],
  cm: [",", 18],
};

export const OTHER_OPERATORS: Readonly<Record<string, string>> = {
  nw: " new",
  na: " new[]",
  dl: " delete",
  da: " delete[]",
  pp: "++",
  mm: "--",
  pt: "->",
  cl: "()",
  ix: "[]",
};
