// As last_one_out.cl, with the fences and atomics of OpenCL C 1.x.
ORDERING_KERNEL(litmus) {
  SHARED(volatile uint, data);
  SHARED(volatile uint, flags);
  START;
  atomic_xchg(&data[ME], in[get_global_id(0)]);
  WRITE_FENCE(MEMORY);
  uint sum = NOT_SEEN;
  if (atomic_inc(&flags[0]) == PEERS - 1) {
    READ_FENCE(MEMORY);
    sum = 0;
    for (size_t peer = 0; peer < PEERS; ++peer) sum += atomic_or(&data[peer], 0);
  }
  out[get_global_id(0)] = sum;
}
