// The two scans differ by the work-item's own value, and only one work-item adds to the reduction.
PARENT {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(COUNT, GROUP_SIZE), ^{
    const uint own = work_group_scan_inclusive_add(in[OPPOSITE]) - work_group_scan_exclusive_add(in[OPPOSITE]);
    out[I] = own + work_group_reduce_add(get_local_id(0) == GROUP_SIZE - 1 ? 1u : 0u);
  }));
}
