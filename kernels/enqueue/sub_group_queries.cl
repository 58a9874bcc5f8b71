#ifdef cl_khr_subgroups
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

// The child adds one only if it has the sub-groups that its parent was told of. `scratch` carries the answers.
PARENT {
  void (^child)(void) = ^{
    out[I] = in[OPPOSITE] + (scratch[0] == get_num_sub_groups() && scratch[1] >= get_sub_group_size());
  };
  const ndrange_t range = ndrange_1D(COUNT, GROUP_SIZE);
  scratch[0] = get_kernel_sub_group_count_for_ndrange(range, child);
  scratch[1] = get_kernel_max_sub_group_size_for_ndrange(range, child);
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, range, child));
}
