// Each child is enqueued first, and sees what its parent's own group writes afterwards.
PARENT {
  const uint first = I;
  if (get_local_id(0) == 0) {
    must_succeed(refusals, enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(get_local_size(0)), ^{
      out[OPPOSITE - first] = scratch[first + I];
    }));
  }
  scratch[I] = in[I] + 1;
}
