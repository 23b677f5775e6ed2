#include "prelude.h"

// The SHA-1 digest of a message of 52 bytes.
kernel void sha1(global const uint *messages, global uint *digests) {
  const uint start[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  uint w[16], h[5];
  UNROLL for (int i = 0; i < 13; i++) w[i] = __builtin_bswap32(messages[13 * global_id(x) + i]);
  w[13] = 0x80000000, w[14] = 0, w[15] = 52 * 8;
  UNROLL for (int i = 0; i < 5; i++) h[i] = start[i];
  UNROLL for (int i = 0; i < 80; i++) {
    if (i >= 16) w[i % 16] = rotate(w[(i - 3) % 16] ^ w[(i - 8) % 16] ^ w[(i - 14) % 16] ^ w[i % 16], 1);
    uint b = h[1], c = h[2], d = h[3];
    uint f = i < 20   ? ((b & c) | (~b & d)) + 0x5a827999
             : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
             : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc
                      : (b ^ c ^ d) + 0xca62c1d6;
    uint next = rotate(h[0], 5) + f + h[4] + w[i % 16];
    h[4] = d, h[3] = c, h[2] = rotate(b, 30), h[1] = h[0], h[0] = next;
  }
  UNROLL for (int i = 0; i < 5; i++) digests[5 * global_id(x) + i] = __builtin_bswap32(h[i] + start[i]);
}

constant uint CRC_NIBBLES[16] = {0x00000000, 0x1db71064, 0x3b6e20c8, 0x26d930ac, 0x76dc4190, 0x6b6b51f4,
                                 0x4db26158, 0x5005713c, 0xedb88320, 0xf00f9344, 0xd6d6a3e8, 0xcb61b38c,
                                 0x9b64c2b0, 0x86d3d2d4, 0xa00ae278, 0xbdbdf21c};

kernel void crc32(global const uchar *text, global uint *out) {
  uint i = global_id(x), crc = ~0u;
  for (uint at = i; at < i + i % 13; at++) {
    crc ^= text[at];
    crc = (crc >> 4) ^ CRC_NIBBLES[crc & 15];
    crc = (crc >> 4) ^ CRC_NIBBLES[crc & 15];
  }
  out[i] = ~crc;
}

kernel void hash_64(global ulong *data, ulong seed) {
  ulong z = data[global_id(x)] + seed * (group_id(x) + 1);
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  data[global_id(x)] = __builtin_rotateleft64(z, z >> 58);
}

constant char WORDS[] = "zero\0one\0two\0three";
// A table of addresses needs relocations when it is loaded.
constant char *constant WORD_STARTS[4] = {WORDS, WORDS + 5, WORDS + 9, WORDS + 13};
global uint word_salts[4] = {11, 22, 33, 44};

kernel void hash_words(global uint *data, uint shared) {
  uint own = data[global_id(x)] % 4, hash = word_salts[own];
  for (constant char *at = WORD_STARTS[own]; *at; at++) hash = mix(hash, *at);
  for (constant char *at = WORD_STARTS[shared]; *at; at++) hash = mix(hash, *at);
  data[global_id(x)] = hash;
}
