// Prints a descriptor and the memory that it reaches, as if that memory began at DATA_ADDRESS.
#include <ISO_Fortran_binding.h>
#include <stdio.h>
#include <string.h>

enum { DATA_ADDRESS = 1024 };

static void print_hex(const char *key, const void *bytes, size_t count) {
  printf("\"%s\":\"", key);
  for (size_t i = 0; i < count; i++) printf("%02X", ((const unsigned char *)bytes)[i]);
  printf("\",");
}

void plain(const CFI_cdesc_t *array) {
  ptrdiff_t low = 0, high = array->elem_len;
  int empty = !array->base_addr;
  for (int axis = 0; !empty && axis < array->rank; axis++) {
    ptrdiff_t reach = (array->dim[axis].extent - 1) * array->dim[axis].sm;
    *(reach < 0 ? &low : &high) += reach;
    empty = array->dim[axis].extent <= 0;
  }
  CFI_CDESC_T(CFI_MAX_RANK) moved;
  size_t bytes = offsetof(CFI_cdesc_t, dim) + array->rank * sizeof(CFI_dim_t);
  memcpy(&moved, array, bytes);
  if (array->base_addr) ((CFI_cdesc_t *)&moved)->base_addr = (void *)(DATA_ADDRESS - low);
  printf("{");
  print_hex("descriptor", &moved, bytes);
  print_hex("data", (char *)array->base_addr + low, empty ? 0 : high - low);
  fflush(stdout);
}

void pointed(const CFI_cdesc_t *array) { plain(array); }
void owned(const CFI_cdesc_t *array) { plain(array); }
