kernel void parent(global ulong* times, global uint* out, global uint* refusals) {
  clk_event_t done;
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, 0, NULL, &done, ^{ out[I] = I; }));
  capture_event_profiling_info(done, CLK_PROFILING_COMMAND_EXEC_TIME, times);
  release_event(done);
}
