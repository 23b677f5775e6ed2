// The functions that calls.cl calls. They have a file of their own, so that another compiler can build them.
#pragma once
#include "prelude.h"

typedef struct { uint words[20]; uchar tag; } Record;
typedef struct { short low; float scale; ulong wide; } Triple;
typedef uint16 Row;
typedef uint (*Step)(uint, uint);

uint fibonacci(uint n);
uint fold_rows(Row a, Row b, Row c, uchar last);
Record reverse_record(Record record, uint by);
Triple scale_triple(Triple triple, char by);
uint step_add(uint a, uint b);
uint step_mix(uint a, uint b);
uint step_twice(uint a, uint b);
uint apply_times(Step step, uint value, uint times);
void add_through(uint *anywhere, uint amount);
uint position(void);
uint crowd(global const uint *in, uint seed);
