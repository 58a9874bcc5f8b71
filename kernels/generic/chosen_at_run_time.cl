typedef struct {
  uchar padding;
  uint* pointer;
} Holder;

void add(uint** pointer, uint amount) {
  **pointer += amount;
}

// The choice reaches its use by a branch, an array, a struct, a pointer to a pointer, and round a loop.
GENERIC_KERNEL {
  SET_UP;
  uint* all[3] = {in_global, in_local, in_private};
  RESULT(chosen[1]);
  RESULT(*all[(choice + 1) % 3]);

  Holder holder = {0, all[(choice + 2) % 3]};
  add(&holder.pointer, 100);
  uint* cursor = chosen;
  for (uint step = 1; step <= choice + 1; ++step) {
    *cursor += 1000;
    cursor = all[(choice + step) % 3];
  }
  RESULT(in_global[0]);
  RESULT(in_local[0]);
  RESULT(in_private[0]);
}
