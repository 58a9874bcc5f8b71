// `sizes` has three offsets, three global sizes and three local sizes.
ndrange_t range_of(global const uint* sizes, uint dimensions) {
  size_t s[9];
  for (uint i = 0; i < 9; ++i) s[i] = sizes[i];
  if (dimensions == 1) return ndrange_1D(s[0], s[3], s[6]);
  if (dimensions == 2) return ndrange_2D(s, s + 3, s + 6);
  return ndrange_3D(s, s + 3, s + 6);
}

#ifdef ID_FIELDS
#define CHILD record_ids(out)
#else
#define CHILD out[ITEM] += GROUP + 1
#endif

kernel void parent(global const uint* sizes, uint dimensions, global uint* out, global uint* refusals) {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, range_of(sizes, dimensions), ^{ CHILD; }));
}
