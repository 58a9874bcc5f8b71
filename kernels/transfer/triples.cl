// Reverses each run of three elements. The last run ends where the buffers do.
kernel void reverse_triples(global const T* in, global T* out) {
  const size_t i = get_global_id(0);
  STORE3(LOAD3(i, in).zyx, i, out);
}
