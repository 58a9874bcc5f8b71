// Every work-item has a child of its own, for a part of the range.
PARENT {
  const uint size = COUNT / get_global_size(0);
  const uint first = I * size;
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(size), ^{
    out[first + I] = in[OPPOSITE - first] + 1;
  }));
}
