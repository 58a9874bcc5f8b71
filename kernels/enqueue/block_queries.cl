// A block can be run in groups as large as its query says.
PARENT {
  void (^child)(void) = ^{
    if (I < COUNT) out[I] = in[OPPOSITE] + 1;
  };
  const size_t size = get_kernel_work_group_size(child);
  if (size == 0 || get_kernel_preferred_work_group_size_multiple(child) == 0) {
    atomic_inc(refusals);
    return;
  }
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D((COUNT + size - 1) / size * size, size), child));
}
