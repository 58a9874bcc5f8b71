// Each of a pair sets its own flag and then reads the other's. In one total order, one of them sees a flag.
ORDERING_KERNEL(litmus) {
  SHARED(atomic_uint, flags);
  START;
  atomic_store_explicit(&flags[ME], 1, RELEASE, SCOPE);
  FENCE(memory_order_seq_cst);
  out[get_global_id(0)] = atomic_load_explicit(&flags[PEERS - 1 - ME], ACQUIRE, SCOPE);
}
