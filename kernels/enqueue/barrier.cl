PARENT {
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(COUNT, GROUP_SIZE), ^(local void* memory) {
    local uint* shared = (local uint*)memory;
    shared[get_local_id(0)] = in[COUNT - (get_group_id(0) + 1) * GROUP_SIZE + get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[I] = shared[GROUP_SIZE - 1 - get_local_id(0)] + 1;
  }, (uint)(GROUP_SIZE * sizeof(uint))));
}
