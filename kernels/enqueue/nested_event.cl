// A child's event is complete only when its own children are.
void child(global const uint* in, global uint* scratch, global uint* refusals) {
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, ^{ scratch[I] = in[I] + 1; }));
}

PARENT {
  clk_event_t done;
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 0, NULL, &done, ^{ child(in, scratch, refusals); }));
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, 1, &done, NULL, ^{ out[I] = scratch[OPPOSITE]; }));
  release_event(done);
}
