// No child can start before the parent ends, so they pile up.
kernel void parent(uint tries, global uint* accepted, global uint* runs) {
  for (uint i = 0; i < tries; ++i) {
    accepted[i] = enqueue_kernel(QUEUE, WAIT_KERNEL, ndrange_1D(1), ^{ runs[i] += 1; }) == CLK_SUCCESS;
  }
}
