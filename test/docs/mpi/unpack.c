// Unpacks the cookbook's particles from standard input, and prints all five places as JSON.
// unpacked.json is what it printed for particles.bin under MPICH 5.0.2: mpicc unpack.c && ./a.out < particles.bin
#include <mpi.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct { int32_t id; double at[3]; } Particle;

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Datatype particle, every_other;
  MPI_Type_create_struct(2, (int[]){1, 3}, (MPI_Aint[]){offsetof(Particle, id), offsetof(Particle, at)},
                         (MPI_Datatype[]){MPI_INT32_T, MPI_DOUBLE}, &particle);
  MPI_Type_vector(3, 1, 2, particle, &every_other);
  MPI_Type_commit(&every_other);

  char packed[256];
  Particle all[5] = {0};
  int position = 0, size = fread(packed, 1, sizeof packed, stdin);
  MPI_Unpack(packed, size, &position, all, 1, every_other, MPI_COMM_SELF);
  for (int i = 0; i < 5; i++) printf("%s[%d, %g, %g, %g]", i ? ", " : "[", all[i].id, all[i].at[0], all[i].at[1], all[i].at[2]);
  printf("]\n");
  MPI_Finalize();
  return position != size;
}
