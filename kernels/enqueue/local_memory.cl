// Two arguments of different sizes, which must not overlap. Each work-item keeps to its own elements.
PARENT {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(COUNT, GROUP_SIZE), ^(local void* a, local void* b) {
    volatile local uchar* low = (local uchar*)a + get_local_id(0);
    volatile local uint* high = (local uint*)b + get_local_id(0);
    *low = in[OPPOSITE] & 0xff;
    *high = in[OPPOSITE] >> 8;
    out[I] = (*high << 8 | *low) + 1;
  }, (uint)GROUP_SIZE, (uint)(GROUP_SIZE * sizeof(uint))));
}
