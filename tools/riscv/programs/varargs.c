// flags: -fno-inline
// Variadic arguments in registers and on the stack, also under a big frame and a variable-length array.
#include <stdarg.h>
#include <stdio.h>

double sum(const char *kinds, ...) {
  va_list list;
  va_start(list, kinds);
  double total = 0;
  for (; *kinds; kinds++)
    total = total * 2 + (*kinds == 'd' ? va_arg(list, double) : *kinds == 'l' ? va_arg(list, long) : va_arg(list, int));
  va_end(list);
  return total;
}

void say(int width, const char *format, ...) {
  char line[width];
  va_list list;
  va_start(list, format);
  vsnprintf(line, width, format, list);
  va_end(list);
  puts(line);
}

void say_at_length(const char *format, ...) {
  _Alignas(64) char line[9000];
  va_list list;
  va_start(list, format);
  vsnprintf(line, sizeof line, format, list);
  va_end(list);
  puts(line);
}

int main(void) {
  say(40, "%g %g", sum("i", 3), sum("idlidlidlid", 1, 2.5, 3L, 4, 5.5, 6L, 7, 8.5, 9L, 10, 11.5));
  say(12, "%d %d %d %d %d %d %d %d %d", 1, 2, 3, 4, 5, 6, 7, 8, 9);
  say_at_length("%s %d %g %d %d %d %d %d %ld", "a", 2, 3.5, 4, 5, 6, 7, 8, 1L << 40);
}
