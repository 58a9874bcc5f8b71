// Whoever draws the last ticket must see what every other work-item wrote before drawing its own.
ORDERING_KERNEL(litmus) {
  SHARED(uint, data);
  SHARED(atomic_uint, flags);
  START;
  data[ME] = in[get_global_id(0)];
  FENCE(FENCE_RELEASE);
  uint sum = NOT_SEEN;
  if (atomic_fetch_add_explicit(&flags[0], 1, BOTH, SCOPE) == PEERS - 1) {
    FENCE(FENCE_ACQUIRE);
    sum = 0;
    for (size_t peer = 0; peer < PEERS; ++peer) sum += data[peer];
  }
  out[get_global_id(0)] = sum;
}
