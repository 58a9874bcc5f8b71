// The reader is enqueued first, but its user event is set only by a child that follows the writer.
PARENT {
  const clk_event_t gate = create_user_event();
  if (!is_valid_event(gate)) {
    atomic_inc(refusals);
    return;
  }
  clk_event_t written;
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, 1, &gate, NULL, ^{ out[I] = scratch[OPPOSITE]; }));
  must_succeed(refusals, enqueue_kernel(QUEUE, WAIT_KERNEL, EVERY_ITEM, 0, NULL, &written, ^{ scratch[I] = in[I] + 1; }));
  must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 1, &written, NULL, ^{
    set_user_event_status(gate, CL_COMPLETE);
    release_event(gate);
  }));
  release_event(written);
}
